// What to do about a result, in a line for each way out.

import { blockersIn } from "../../core/break.js";
import { unique } from "../../core/collections.js";
import { TRAFFIC } from "../../core/decision.js";
import { asObject, own } from "../../core/json.js";
import { isDepartureId } from "../../core/move.js";
import type { CaseResult, Report, WordedFinding } from "../../core/report.js";
import { isPartOfLoss } from "../../core/status.js";
import { clip, count } from "../../core/text.js";
import { commandLine, quoted, reproduction, type Starting, updateCommandLine } from "../commands.js";
import { outdated } from "../outline.js";
import { hasTryouts } from "./account.js";

const MOST_NAMED = 4;

/** How things are done where the result is shown. */
export interface Means extends Starting {
  /** Formats a command. */
  code(text: string): string;
  /** The files that were written, where the reader has them. */
  reportFile?: string;
  patchFile?: string;
  /** A command that fetches those files into the folder that follows it. */
  download?: string;
  /** How the patch is applied and how a change is accepted, as the ends of sentences. */
  apply?: string;
  accept?: string;
  /** The run is of the main branch, and holds nothing back. */
  isMerged?: boolean;
}

export interface Advice {
  when: string;
  what: string;
  /** To be pasted into a shell. */
  command?: string;
}

/** A download goes to a new folder, since it would not overwrite an earlier one. */
function withFile(name: string, { download }: Means, use: (file: string) => string): string {
  return download ? `d=$(mktemp -d) && ${download} "$d" && ${use(`"$d"/${name}`)}` : use(quoted(name));
}

function updating(report: Report, means: Means): string {
  // By itself, update leaves what a tool writes alone. Here the reader has been shown that, and says that it is meant.
  const writes = ({ tool = "" }: WordedFinding): boolean =>
    asObject(own(asObject(report.suite.shared.contracts), tool)).writes === true;
  const flag = outdated(report).some(({ findings }) => findings.some(writes)) ? " --all" : "";
  const update = (file: string): string => updateCommandLine(report, file, means) + flag;
  if (means.reportFile) return withFile(means.reportFile, means, update);
  return `${reproduction(report, undefined, means)} --json report.json; ${update("report.json")}`;
}

function accepting(report: Report, { code }: Means): string {
  const hasSuiteLoss = report.losses.some(({ kind }) => kind === "suite");
  const unnamed = report.cases.filter((result) => result.holdout || (hasSuiteLoss && isPartOfLoss(result)));
  const hidden = new Set(unnamed.map(({ id }) => id));
  const shown = blockersIn(report)
    .map(({ id }) => id)
    .filter((id) => !hidden.has(id));
  const ids = shown.length > MOST_NAMED ? unique(shown.map((id) => (isDepartureId(id) ? TRAFFIC : id))) : shown;
  const isShort = ids.length > 0 && ids.length <= MOST_NAMED;
  return isShort
    ? `run with ${code(clip(`--accept ${ids.map(quoted).join(" ")}`, 400))}`
    : `give their ids or a tag to ${code("--accept")}`;
}

function applying(report: Report, means: Means): Pick<Advice, "what" | "command"> {
  const { apply, patchFile } = means;
  if (apply) return { what: `${apply}.${leftOver(report)}` };
  const command = patchFile
    ? withFile(patchFile, means, (file) => `git apply ${file}`)
    : `${reproduction(report, undefined, means)} --patch fix.patch; git apply fix.patch`;
  return { what: `apply the fix.${leftOver(report)}`, command };
}

/** As in a merge of shards, each of which tried a fix of its own. */
function leftOver({ edits, fix }: Report): string {
  const left = edits.filter(({ name }) => !fix?.edits.includes(name)).length;
  return left > 0 ? ` That leaves ${count(left, "other cause")} to undo by hand.` : "";
}

function narrowing({ traffic }: Report, { code }: Means): Advice[] {
  if (traffic?.blocksOn !== "unnamed" || traffic.moves.length === 0) return [];
  const marking = code("contracts: { TOOL: { writes: true } }");
  const what = `every move blocks, because the suite does not say which tools write. Mark each with ${marking}, and once that is merged, moves among reads and replies will only be shown.`;
  return [{ when: "To block less", what }];
}

function ifMistaken(report: Report, means: Means): Advice {
  const when = "If this is a mistake";
  if (report.fix?.patch) return { when, ...applying(report, means) };
  if (report.edits.length > 0) return { when, what: "undo or reword the cause." };
  return { when, what: report.cases.length > 0 ? "repair the agent or restore the case." : "repair the agent." };
}

/** `update` changes expected calls, and never what a case forbids or asks of the outcome. */
const canUpdate = ({ suite }: Report, cases: readonly CaseResult[]): boolean =>
  !suite.redacted &&
  cases.some(({ findings: [first] }) => first?.dimension !== "outcome" && first?.code !== "forbidden-tool");

function ifStale(report: Report, means: Means, cases: readonly CaseResult[]): Advice[] {
  if (cases.length === 0) return [];
  const stale = `${count(cases.length, "case still expects", "cases still expect")} the old behaviour, and will guard nothing`;
  const when = means.isMerged ? "If it is intended" : "Before merging";
  if (!canUpdate(report, cases)) return [{ when, what: `edit the cases. ${stale}.` }];
  return [{ when, what: `rewrite the cases. ${stale}.`, command: updating(report, means) }];
}

export function keepingTryouts(report: Report, means: Means): Advice[] {
  if (!hasTryouts(report)) return [];
  const keep = (file: string): string =>
    `${commandLine(means, "add", "--tryouts", "--suite", report.suite.path)} ${file}`;
  const command = means.reportFile
    ? withFile(means.reportFile, means, keep)
    : `${reproduction(report, undefined, means)} --json report.json; ${keep("report.json")}`;
  return [{ when: "To keep the model-written requests", what: "add them as cases.", command }];
}

export function adviceFor(report: Report, means: Means): Advice[] {
  const cases = outdated(report);
  if (report.verdict !== "blocked")
    return ifStale(
      report,
      means,
      cases.filter(({ accepted }) => accepted),
    );
  if (means.isMerged) return cases.length > 0 ? [ifMistaken(report, means), ...ifStale(report, means, cases)] : [];
  const when = "If it is intended";
  const accept = means.accept ?? accepting(report, means);
  const open = cases.filter(({ accepted }) => !accepted);
  return [
    canUpdate(report, open)
      ? { when, what: `rewrite the cases with this command, and ${accept}.`, command: updating(report, means) }
      : { when, what: `${open.length > 0 ? "edit the cases, and " : ""}${accept}.` },
    ifMistaken(report, means),
    ...narrowing(report, means),
  ];
}
