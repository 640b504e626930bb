import { relative, resolve } from "node:path";
import { breakOfCase, isOpen, isProminent } from "../core/break.js";
import type { Location } from "../core/errors.js";
import type { CaseResult, Report } from "../core/report.js";
import { movesIn, openGaps } from "../core/status.js";
import { count } from "../core/text.js";
import type { Annotation } from "../github/check.js";
import { allEvidence, cardOf, findingLines } from "../report/card.js";
import { oneLine } from "../report/escape.js";
import { editText, locationsOf, worstFirst } from "../report/view.js";
import { moveTitle } from "../report/words/move.js";
import { decisionsIn } from "../report/words/traffic.js";
import { withSlashes } from "../system/files/names.js";
import { repositoryRoot } from "../system/git.js";

/** Worst first, with the guilty edits ahead of the cases that they broke. */
export function annotationsOf(report: Report, workspace: string): Annotation[] {
  const suite = resolve(workspace, report.suite.path);
  const root = repositoryRoot(resolve(suite, "..")) ?? workspace;
  const at = (location: Location | undefined): Pick<Annotation, "path" | "line"> => ({
    path: withSlashes(relative(root, location ? resolve(workspace, location.file) : suite)),
    line: location?.line ?? 1,
  });
  const cases = worstFirst(report.cases).filter(
    (result) => isProminent(result) || result.blocks || (result.critical && result.status === "error"),
  );
  const blocks = (result: CaseResult): boolean => isOpen(result) || result.status === "error";

  const edits = report.edits.flatMap((edit): Annotation[] => {
    const broken = cases.filter((result) => result.causes.includes(edit.name));
    const moves = movesIn(report).filter(({ causes }) => causes.includes(edit.name));
    const effects = [
      ...(broken.length > 0 ? [`breaks ${count(broken.length, "case")}`] : []),
      ...(moves.length > 0 ? [`moves ${count(decisionsIn(moves), "decision")}`] : []),
    ];
    if (effects.length === 0) return [];
    const message = [
      `The cause is ${editText(edit, String)}.`,
      ...(broken.length > 0 ? [`It breaks ${broken.map((result) => result.id).join(", ")}.`] : []),
      ...moves.map((move) => `${moveTitle(move, String)}.`),
    ];
    return locationsOf(edit).map((place) => ({
      ...at(place),
      level: broken.some(blocks) || moves.some(({ accepted }) => !accepted) ? "failure" : "warning",
      title: `This edit ${effects.join(" and ")}`,
      message: oneLine(message.join(" ")),
    }));
  });
  const ofCases = cases.map((result): Annotation => {
    const card = cardOf(breakOfCase(result), report);
    const lines = [...findingLines(card), allEvidence(card)];
    return {
      ...at(result.location),
      level: blocks(result) ? "failure" : "warning",
      title: oneLine(`${result.id}: ${result.status}`),
      message: lines.filter(Boolean).map(oneLine).join("\n") || result.status,
    };
  });
  const ofGaps = openGaps(report).flatMap(({ location, text }): Annotation[] =>
    location ? [{ ...at(location), level: "failure", title: "This edit was not tested", message: oneLine(text) }] : [],
  );
  return [...edits, ...ofGaps, ...ofCases];
}
