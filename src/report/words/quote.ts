import type { Json } from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import type { Suite } from "../../core/suite.js";
import { clip, show } from "../../core/text.js";

/** How a place formats an id, or the name of a tool, an argument or a tag. */
export type Naming = (name: string) => string;

/** The only way in which a value or another's text gets into a sentence: masked first, and then clipped. */
export interface Quote {
  value(value: Json | undefined, length?: number): string;
  text(text: string, length: number): string;
  /** A program's own error. */
  printed(text: string, length: number): string;
}

export const quoting = (secrets: Secrets): Quote => ({
  value: (value, length) => show(secrets.mask(value), length),
  text: (text, length) => clip(secrets.text(text), length),
  printed: (text, length) => clip(secrets.printed(text), length),
});

/** For what a provider or a program says, which may repeat its request. Undefined where that may not be shown. */
export const quotingOthers = (
  { suite, secrets }: { suite: Pick<Suite, "minimal">; secrets: Secrets },
  isPrivate = false,
): Quote | undefined => (suite.minimal || isPrivate ? undefined : quoting(secrets));
