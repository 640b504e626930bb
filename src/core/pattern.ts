import { createContext, Script } from "node:vm";
import { cached, once } from "./collections.js";
import { codeOf, DataError, InputError, messageOf } from "./errors.js";
import { LIMITS } from "./limits.js";
import { clip } from "./text.js";

export interface Pattern {
  test(text: string): boolean;
  replaceAll(text: string, mark: string): string;
}

const patterns = new Map<string, Pattern>();
const sandbox = once(() => ({ context: createContext({}), script: new Script("work()") }));

function toRegExp(source: string): RegExp {
  // Schemas that come from Python bring its inline flags and its way of naming groups.
  const [, flags = "", body = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(source.replaceAll("(?P<", "(?<")) ?? [];
  try {
    return new RegExp(body, `${flags}u`);
  } catch {
    // Patterns in the wild hold escapes, such as \-, that Unicode mode forbids.
    return new RegExp(body, flags);
  }
}

function inTime<T>(source: string, text: string, work: () => T): T {
  const { context, script } = sandbox();
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout: LIMITS.patternMs });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new InputError(
      `The pattern ${clip(source, 80)} took over ${LIMITS.patternMs} ms on a text of ${text.length} characters.`,
      "Remove nested repeats, such as (a+)+, from it.",
    );
  }
}

/** A regular expression that cannot hang the run. */
export function compilePattern(source: string): Pattern {
  return cached(patterns, source, () => {
    let regex: RegExp;
    try {
      regex = toRegExp(source);
    } catch (error) {
      throw new DataError(`${messageOf(error)}.`, "Write a JavaScript regular expression.");
    }
    const everywhere = new RegExp(regex, `${regex.flags}g`);
    const guarded = <T>(text: string, work: () => T): T =>
      /[*+?{|]/.test(source) ? inTime(source, text, work) : work();
    return {
      test: (text) => guarded(text, () => regex.test(text)),
      replaceAll: (text, mark) => guarded(text, () => text.replace(everywhere, (found) => found && mark)),
      // Ajv tells patterns apart by this text.
      toString: () => String(regex),
    } satisfies Pattern & { toString(): string };
  });
}
