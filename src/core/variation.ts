// A model that always answers alike tips a near tie one way, and any byte tips it the other. Asking again then tells
// nothing new. So repeats are varied, alike on both sides, in ways that mean nothing.

import type { Json, JsonObject } from "./json.js";
import { asObject, isObject, omit } from "./json.js";

export interface Variation {
  /** A line that is added to the request. */
  divider: string;
  /** Both sides sample alike, so a low temperature is no part of the change and may be raised. */
  mayWarm: boolean;
}

const SIGNS = "-=_*.+";
const LENGTHS = { least: 3, choices: 10 };
const LOW_TEMPERATURE = 0.5;
const NATURAL_TEMPERATURE = 1;
/** Where vendors keep such settings, if not at the top. */
const HOLDERS = ["generationConfig", "generation_config", "inferenceConfig", "params"];
const NARROWING = ["top_k", "topK", "top_p", "topP"];

/** `chance` is from 0 up to 1. */
export function dividerFor(chance: number): string {
  const choice = Math.floor(chance * SIGNS.length * LENGTHS.choices * 2);
  const sign = SIGNS.charAt(choice % SIGNS.length);
  const length = LENGTHS.least + (Math.floor(choice / SIGNS.length) % LENGTHS.choices);
  return Array.from({ length }, () => sign).join(chance < 0.5 ? "" : " ");
}

const holderIn = (params: JsonObject): string | undefined => HOLDERS.find((key) => isObject(params[key]));

const settingsIn = (params: JsonObject): JsonObject => asObject(params[holderIn(params) ?? ""] ?? params);

/** What decides how freely the model samples. */
export function samplingOf(params: JsonObject): (Json | undefined)[] {
  const settings = settingsIn(params);
  return ["temperature", ...NARROWING].map((key) => settings[key]);
}

export function isCold(params: JsonObject): boolean {
  const { temperature } = settingsIn(params);
  return typeof temperature === "number" && temperature < LOW_TEMPERATURE;
}

/** A fixed seed would make repeats alike at any temperature. */
export function sampledAnew(request: JsonObject, { mayWarm }: Variation): JsonObject {
  const unseeded = omit(settingsIn(request), ["seed"]);
  const settings =
    mayWarm && isCold(request) ? { ...omit(unseeded, NARROWING), temperature: NATURAL_TEMPERATURE } : unseeded;
  const holder = holderIn(request);
  return holder ? { ...request, [holder]: settings } : settings;
}
