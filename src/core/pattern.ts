import { createContext, Script } from "node:vm";
import { cached, once } from "./collections.js";
import { codeOf, DataError, InputError, messageOf } from "./errors.js";
import { LIMITS } from "./limits.js";
import { clip } from "./text.js";

export interface Pattern {
  test(text: string): boolean;
}

const patterns = new Map<string, Pattern>();
const sandbox = once(() => ({ context: createContext({}), script: new Script("regex.test(text)") }));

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

/** A regular expression that cannot hang the run. */
export function compilePattern(source: string): Pattern {
  return cached(patterns, source, () => {
    let regex: RegExp;
    try {
      regex = toRegExp(source);
    } catch (error) {
      throw new DataError(`${messageOf(error)}.`, "Write a JavaScript regular expression.");
    }
    if (!/[*+?{|]/.test(source)) return regex;
    return {
      test(text: string): boolean {
        const { context, script } = sandbox();
        try {
          return script.runInContext(Object.assign(context, { regex, text }), { timeout: LIMITS.patternMs });
        } catch (error) {
          if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
          throw new InputError(
            `The pattern ${clip(source, 80)} took over ${LIMITS.patternMs} ms on a text of ${text.length} characters.`,
            "Remove nested repeats, such as (a+)+, from it.",
          );
        }
      },
      // Ajv tells patterns apart by this text.
      toString: () => String(regex),
    };
  });
}
