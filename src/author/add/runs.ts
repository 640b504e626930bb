import { asObject, tryParseJson } from "../../core/json.js";
import type { TextTest } from "../../core/pattern.js";
import type { Suite } from "../../core/suite.js";
import { eachRun, type RecordedRun } from "../../logs/runs.js";
import { errorPatternOf } from "../../suite/agent-parts.js";
import { readCondition } from "./where.js";

/** Most logs do not mark a call that failed. A wrong guess only sets a case aside for review. */
const LOOKS_LIKE_AN_ERROR: TextTest = {
  test(text) {
    const { error, errors, isError, success, ok, status } = asObject(
      text.startsWith("{") ? tryParseJson(text) : undefined,
    );
    const isMarked =
      Boolean(error || isError) ||
      Object.keys(errors ?? {}).length > 0 ||
      success === false ||
      ok === false ||
      status === "error";
    return isMarked || /^\s*(\w*(error|exception)\b\s*[:(-]|error (executing|calling)|Traceback \(most)/i.test(text);
  },
};

/** Goes through the runs that fit every condition, and gives the number of those that do not. */
export type Runs = (visit: (run: RecordedRun) => void) => Promise<number>;

export function chosenRuns(files: readonly string[], where: readonly string[], { agent }: Suite): Runs {
  const conditions = where.map(readCondition);
  return async (visit) => {
    let others = 0;
    await eachRun(files, errorPatternOf(agent) ?? LOOKS_LIKE_AN_ERROR, (run) => {
      if (conditions.every((fits) => fits(run.record))) visit(run);
      else others++;
    });
    return others;
  };
}
