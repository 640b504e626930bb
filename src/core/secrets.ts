import { mapLeaves } from "./json.js";

export type Env = Record<string, string | undefined>;

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$|(^|_)(SECRET|PASSWORD)_/i;
export const MASK = "[masked]";
// Masking a short placeholder, such as "none", would damage ordinary text.
const SHORTEST = 8;

/** The values that must never be printed or stored. */
export class Secrets {
  #values: string[] = [];

  constructor(env: Env) {
    for (const [name, value] of Object.entries(env)) if (SECRET_NAME.test(name)) this.add(value);
  }

  add(secret: string | undefined): void {
    const value = secret?.trim().replace(/^(Bearer|Basic) /i, "") ?? "";
    if (value.length < SHORTEST || this.#values.includes(value)) return;
    const forms = [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)];
    this.#values = [...new Set([...this.#values, ...forms])].sort((a, b) => b.length - a.length);
  }

  text = (text: string): string =>
    this.#values.reduce((masked, value) => (masked.includes(value) ? masked.replaceAll(value, MASK) : masked), text);

  /** Gives back the same object if it holds no secret. */
  mask<T>(value: T): T {
    if (this.#values.length === 0) return value;
    return mapLeaves(value, (leaf) => (typeof leaf === "string" ? this.text(leaf) : leaf), this.text);
  }
}
