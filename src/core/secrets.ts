import { unique } from "./collections.js";
import { mapTexts } from "./json.js";
import { escapeRegExp } from "./text.js";

export type Env = Record<string, string | undefined>;

const SECRET_VARIABLE = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?|KEY_ID)$|(^|_)(SECRET|PASSWORD|BEARER)_/i;
const SECRET_HEADER = /auth|key|token|secret|passw|credential|cookie|signature/i;
const SCHEME = /^(Bearer|Basic) /i;
export const MASK = "[masked]";
// Masking a short placeholder, such as "none", would damage ordinary text.
const SHORTEST = 8;
const SHORTEST_START = 4;

export interface Secret {
  /** Its variable, or else where it was found. */
  name: string;
  value: string;
}

/** The ways in which a secret may be written, by the suffix that its placeholder then has. */
const FORMS: Record<string, (value: string) => string> = {
  "": (value) => value,
  ":json": (value) => JSON.stringify(value).slice(1, -1),
  ":url": encodeURIComponent,
};

/** Each way in which a secret may be written, with the placeholder from which just that text can be restored. */
export const spellingsOf = ({ name, value }: Secret): { text: string; placeholder: string }[] =>
  Object.entries(FORMS).map(([suffix, write]) => ({ text: write(value), placeholder: `[masked:${name}${suffix}]` }));

/** Replaces any of several texts in one pass, so that a replacement is never searched again. */
export function replacer(texts: Iterable<string>, replace: (found: string) => string): (text: string) => string {
  const longestFirst = [...texts].sort((a, b) => b.length - a.length);
  if (longestFirst.length === 0) return (text) => text;
  const pattern = new RegExp(longestFirst.map(escapeRegExp).join("|"), "g");
  return (text) => text.replace(pattern, replace);
}

/** The values that must never be printed or stored. */
export class Secrets {
  #secrets: Secret[] = [];
  #spellings: string[] = [];
  #maskWhole = (text: string): string => text;

  constructor(env: Env) {
    for (const [name, value] of Object.entries(env)) if (SECRET_VARIABLE.test(name)) this.add(name, value);
  }

  get all(): readonly Secret[] {
    return this.#secrets;
  }

  add(name: string, written: string | undefined): void {
    const value = written?.trim().replace(SCHEME, "") ?? "";
    if (value.length < SHORTEST || this.#secrets.some((secret) => secret.value === value)) return;
    const isTaken = this.#secrets.some((secret) => secret.name === name);
    this.#secrets.push({ name: isTaken ? `${name}-${this.#secrets.length}` : name, value });
    this.#spellings = unique(this.#secrets.flatMap(spellingsOf).map(({ text }) => text));
    this.#maskWhole = replacer(this.#spellings, () => MASK);
  }

  /** An ordinary header, such as a title or a version, holds no secret. */
  addHeader(name: string, value: string): void {
    if (SECRET_HEADER.test(name) || SCHEME.test(value)) this.add(`header-${name.toLowerCase()}`, value);
  }

  /** Masks the start of a secret with which a text ends. */
  #maskEnd(text: string): string {
    for (const spelling of this.#spellings) {
      const start = spelling.slice(0, SHORTEST_START);
      for (let at = text.indexOf(start, text.length - spelling.length); at >= 0; at = text.indexOf(start, at + 1))
        if (spelling.startsWith(text.slice(at))) return text.slice(0, at) + MASK;
    }
    return text;
  }

  /** Messages about bad input are clipped where no secret is known, so a secret that ends at a cut is masked too. */
  text = (text: string): string => {
    const masked = this.#maskWhole(text);
    if (!masked.includes("…")) return masked;
    const pieces = masked.split("…");
    return pieces.map((piece, index) => (index < pieces.length - 1 ? this.#maskEnd(piece) : piece)).join("…");
  };

  /** Gives back the same object if it holds no secret. */
  mask = <T>(value: T): T => (this.#secrets.length === 0 ? value : mapTexts(value, this.text));
}
