import { deflateRawSync, inflateRawSync } from "node:zlib";
import { blockersIn } from "../core/break.js";
import { asNumber, asObject, asText, digest, type Json, tryParseJson } from "../core/json.js";
import type { Report, Seen } from "../core/report.js";
import { seenOf, symptomsOf } from "../verdict/breaks/symptoms.js";

const MOST_BLOCKED = 3000;
// Of the comment's 65,536.
const MOST_CHARACTERS = 45_000;

type SeenById = Record<string, Seen>;

/** What a run found on a pull request, kept in its comment for the label to refer to. */
export interface Memory {
  sha: string;
  /** The breaks that blocked, as short digests: a thousand must fit, and a holdout case must not be named. */
  blocked: string[];
  /** How each of them was broken. */
  seen?: SeenById;
  inconclusive: boolean;
  /** The labelling that was in force, and what it covers. */
  label?: Granted;
}

export interface Granted {
  by: string;
  at?: string;
  /** The commit whose breaks it covers. */
  sha?: string;
  cases: string[];
  seen?: SeenById;
  /** The commit whose inconclusive run is accepted. */
  inconclusiveAt?: string;
}

export const fingerprint = (id: string): string => digest(id).slice(0, 10);

export function memoryOf(report: Report, sha: string): Memory {
  const breaks = blockersIn(report)
    .slice(0, MOST_BLOCKED)
    .map((item) => ({ id: item.id, symptoms: symptomsOf(item, report) }));
  const described = breaks.filter(({ symptoms }) => symptoms.faults.length > 0);
  return {
    sha,
    blocked: breaks.map(({ id }) => fingerprint(id)),
    seen: Object.fromEntries(described.map(({ id, symptoms }) => [fingerprint(id), seenOf(symptoms)])),
    inconclusive: report.verdict === "inconclusive",
  };
}

export const commentMarker = (key: string): string => `<!-- routecheck:${key} -->`;

const firstOf = (seen: SeenById = {}, most: number): SeenById =>
  Object.fromEntries(Object.entries(seen).slice(0, most));

/** Where there is no room for all, the last breaks are kept by their ids alone. */
export function writeMemory(memory: Memory, most = MOST_BLOCKED): string {
  const label = memory.label && { ...memory.label, seen: firstOf(memory.label.seen, most) };
  const packed = deflateRawSync(JSON.stringify({ ...memory, seen: firstOf(memory.seen, most), label })).toString(
    "base64",
  );
  return packed.length > MOST_CHARACTERS && most > 0
    ? writeMemory(memory, Math.floor(0.8 * most))
    : `<!-- state:${packed} -->`;
}

const texts = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

function seenIn(value: Json | undefined): SeenById {
  const entries = Object.entries(asObject(value)).map(([key, item]) => {
    const { faults, most, values } = asObject(item);
    const shown = Object.entries(asObject(values)).map(([decision, marks]) => [decision, texts(marks)]);
    return [key, { faults: texts(faults), most: asNumber(most) ?? 1, values: values && Object.fromEntries(shown) }];
  });
  return Object.fromEntries(entries);
}

/** Reads the second line only: further down, a model's words could imitate it. */
export function readMemory(body: string | undefined): Memory | undefined {
  const packed = /^[^\n]*\n<!-- state:([\w+/=]+) -->/.exec(body ?? "")?.[1];
  try {
    const { sha, blocked, seen, inconclusive, label } = asObject(
      tryParseJson(inflateRawSync(Buffer.from(packed ?? "", "base64"), { maxOutputLength: 1 << 24 }).toString()),
    );
    const { by, at, sha: on, cases, seen: covered, inconclusiveAt } = asObject(label);
    const granted = label
      ? {
          by: String(by),
          at: asText(at),
          sha: asText(on),
          cases: texts(cases),
          seen: seenIn(covered),
          inconclusiveAt: asText(inconclusiveAt),
        }
      : undefined;
    return typeof sha === "string"
      ? { sha, blocked: texts(blocked), seen: seenIn(seen), inconclusive: inconclusive === true, label: granted }
      : undefined;
  } catch {
    return undefined;
  }
}
