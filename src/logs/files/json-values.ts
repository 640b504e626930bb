// Finds the JSON values among lines of text: one to a line, or each over many lines, with anything between them.
import { InputError, messageOf } from "../../core/errors.js";
import { type Json, nestsDeeperThan, parseJson, tryParseJson } from "../../core/json.js";
import { LIMITS, mebibytes } from "../../core/limits.js";
import { checkJson } from "../../system/files/data.js";
import { displayPath } from "../../system/files/names.js";
import type { Line, Skip } from "./lines.js";

export interface Value extends Line {
  value: Json;
}

// A logger may write the time and a level in front.
const STAMP = /^\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d[^{"]*(?=\{")/;

/** Trimming also drops the byte-order marks that joining files leaves behind. */
const bare = (text: string): string => text.trim().replace(STAMP, "");

/** Whether a line is an object, or a list of them, and nothing more. */
export const isWholeRecord = (text: string): boolean =>
  /^\[?\s*\{/.test(bare(text)) && tryParseJson(bare(text)) !== undefined;

/** Inside a JSON value, one of these marks stands beside every line break. */
const continues = (before: string, text: string): boolean =>
  /^[ \t\]},:]/.test(text) || ",:[{".includes(before.trimEnd().slice(-1));

export class JsonValues {
  /** The lines of a value that has not ended. */
  #open: Line[] = [];
  #size = 0;

  constructor(
    private readonly file: string,
    private readonly visit: (value: Value) => void,
    private readonly skip: Skip,
  ) {}

  add(next: Line): void {
    if (next.text.trim() === "") return;
    const last = this.#open.at(-1);
    if (last && !continues(last.text, next.text)) this.end();
    if (this.#open.length === 0 && this.#take(next)) return;
    this.#size += next.text.length;
    if (this.#size > LIMITS.fileBytes) this.#open.length = Math.min(this.#open.length, 1);
    this.#open.push(next);
  }

  end(): void {
    const lines = this.#open;
    const size = this.#size;
    [this.#open, this.#size] = [[], 0];
    const first = lines[0];
    const last = lines.at(-1);
    if (!first || !last) return;
    if (size > LIMITS.fileBytes) {
      const problem = `this JSON value is over the limit of ${mebibytes(LIMITS.fileBytes)}.`;
      this.skip(this.#error(first, problem, "Write one record per line."));
      return;
    }
    const text = lines.map(({ text, line }, index) => "\n".repeat(line - (lines[index - 1] ?? first).line) + text);
    const whole = { text: text.join("").trim(), line: first.line };
    // A banner or a cut line that ends in a colon or a comma has drawn in the record after it.
    const hasDrawnIn = lines.length > 1 && !/^\s/.test(last.text) && isWholeRecord(last.text);
    const bad = lines.length > 1 && !hasDrawnIn ? this.#faultInLines(whole) : this.#faultInLine(first);
    if (bad) this.skip(bad);
    else this.#take(whole);
    if (hasDrawnIn) this.#take(last);
  }

  /** Tells whether the text is a value. */
  #take({ text: written, line }: Line): boolean {
    const text = bare(written);
    const value = tryParseJson(text);
    if (value === undefined || nestsDeeperThan(value, LIMITS.nesting)) return false;
    this.visit({ value, text, line });
    return true;
  }

  #error({ line }: Line, problem: string, remedy: string): InputError {
    return new InputError(problem, remedy, `${displayPath(this.file)}:${line}`);
  }

  #faultInLine(at: Line): InputError {
    let reason = `it is nested over ${LIMITS.nesting} levels deep`;
    try {
      parseJson(bare(at.text));
    } catch (error) {
      // The parser would quote the line.
      reason = messageOf(error).replace(/(, )?(\.\.\.)?".*/s, "") || "it is plain text";
    }
    return this.#error(at, `this line is not a JSON record: ${reason}.`, "Write one JSON object per line.");
  }

  #faultInLines({ text, line }: Line): InputError | undefined {
    try {
      return void checkJson(this.file, text, line);
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
}
