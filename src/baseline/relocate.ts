import { existsSync, realpathSync } from "node:fs";
import { unique } from "../core/collections.js";
import { mapTexts } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import type { Program } from "../core/suite.js";
import { escapeRegExp } from "../core/text.js";
import type { Checkout } from "./checkout.js";

/** Turns paths into the change's tree into paths into the checkout, and back. */
export class Relocation {
  readonly #pattern: RegExp;

  constructor(private readonly checkout: Checkout) {
    const homes = unique([checkout.repository, realpathSync(checkout.repository)]).map(escapeRegExp);
    this.#pattern = new RegExp(`(?<![\\w.-])(?:${homes.join("|")})(?![\\w.-])([^:;,"'\\n]*)`, "g");
  }

  #move(text: string, isKept: (path: string, twin: string) => boolean): string {
    const { root } = this.checkout;
    return text.replace(this.#pattern, (path, rest) =>
      path.startsWith(root) || isKept(path, root + rest) ? path : root + rest,
    );
  }

  /** What only the change's tree has, such as a cache or a key, is left where it is. */
  text = (text: string): string => this.#move(text, (path, twin) => existsSync(path) && !existsSync(twin));

  /** For a setup, which must not write into the change's tree. */
  always = (text: string): string => this.#move(text, () => false);

  env(env: Env, move = this.text): Env {
    return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && move(value)]));
  }

  program = ({ argv, cwd }: Program): Program => ({ argv: argv.map(this.always), cwd: this.always(cwd) });

  /** A request that tells the model its folder must not differ for that. */
  back<T>(value: T, folder = this.checkout.repository): T {
    return mapTexts(value, (text) => text.replaceAll(this.checkout.root, () => folder));
  }
}
