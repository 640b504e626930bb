import { relative, resolve } from "node:path";
import { type Break, breakOfCase, breaksIn, isHeldOut, isOpen, isProminent } from "../core/break.js";
import type { Location } from "../core/errors.js";
import type { CaseResult, Report } from "../core/report.js";
import { openGaps } from "../core/status.js";
import { count } from "../core/text.js";
import type { Annotation } from "../github/check.js";
import { allEvidence, cardOf, findingLines, titleOfBreak } from "../report/card.js";
import { oneLine } from "../report/escape.js";
import { capitalised, editText, locationsOf, worstFirst } from "../report/view.js";
import { decisionsIn } from "../report/words/traffic.js";
import { withSlashes } from "../system/files/names.js";
import { repositoryRoot } from "../system/git.js";

/** What an edit does, by the breaks that it is the cause of. */
function effectsOf(caused: readonly Break[]): string {
  const cases = caused.filter(({ kind }) => kind === "case").length;
  const moves = caused.flatMap((item) => (item.kind === "move" ? item.of : []));
  const byKind: Record<Break["kind"], string | false> = {
    case: cases > 0 && `breaks ${count(cases, "case")}`,
    loss: caused.some(({ kind }) => kind === "loss") && "makes cases pass less often",
    move: moves.length > 0 && `moves ${count(decisionsIn(moves), "decision")}`,
  };
  return Object.values(byKind).filter(Boolean).join(" and ");
}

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

  const breaks = breaksIn(report).filter((item) => !isHeldOut(item));
  const edits = report.edits.flatMap((edit): Annotation[] => {
    const caused = breaks.filter(({ of }) => of.causes.includes(edit.name));
    if (caused.length === 0) return [];
    const titles = caused.map((item) => titleOfBreak(item));
    return locationsOf(edit).map((place) => ({
      ...at(place),
      level: caused.some(isOpen) ? "failure" : "warning",
      title: `This edit ${effectsOf(caused)}`,
      message: oneLine(`${capitalised(editText(edit, String))} is the cause of: ${titles.join("; ")}.`),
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
