// What to do about a result, in a line for each way out.
import { unique } from "../../core/collections.js";
import { TRAFFIC } from "../../core/decision.js";
import { isDepartureId } from "../../core/move.js";
import type { Report } from "../../core/report.js";
import { blockingIds, isPartOfLoss } from "../../core/status.js";
import { clip, count } from "../../core/text.js";
import { outdated } from "../outline.js";
import { quoted, updateCommand } from "../view.js";

const MOST_NAMED = 4;

/** How things are done where the result is shown. */
export interface Means {
  /** Formats a command. */
  code(text: string): string;
  /** The report's file, if one was written, and the command that fetches it. */
  reportFile?: string;
  patchFile?: string;
  download?: string;
  /** How the patch is applied and how a change is accepted, as the ends of sentences. */
  apply?: string;
  accept?: string;
}

export interface Advice {
  when: string;
  what: string;
}

function updating(report: Report, { code, reportFile, download }: Means): string {
  const command = updateCommand(report, reportFile ?? "report.json");
  const rewrite = `rewrite the cases with ${code(clip(download ? `${download} && ${command}` : command, 600))}`;
  return reportFile ? rewrite : `save the report with ${code("--json report.json")}, ${rewrite}`;
}

function accepting(report: Report, { code }: Means): string {
  const hasSuiteLoss = report.losses?.some(({ kind }) => kind === "suite") === true;
  const unnamed = report.cases.filter((result) => result.holdout || (hasSuiteLoss && isPartOfLoss(result)));
  const hidden = new Set(unnamed.map(({ id }) => id));
  const shown = blockingIds(report).filter((id) => !hidden.has(id));
  const ids = shown.length > MOST_NAMED ? unique(shown.map((id) => (isDepartureId(id) ? TRAFFIC : id))) : shown;
  const isShort = ids.length > 0 && ids.length <= MOST_NAMED;
  return isShort
    ? `run with ${code(clip(`--accept ${ids.map(quoted).join(" ")}`, 400))}`
    : `give their ids or a tag to ${code("--accept")}`;
}

const applying = ({ code, patchFile }: Means): string =>
  patchFile
    ? `run ${code(`git apply ${quoted(patchFile)}`)}`
    : `write the fix with ${code("--patch fix.patch")}, and ${code("git apply")} it`;

/** As in a merge of shards, each of which tried a fix of its own. */
function leftOver({ edits, fix }: Report): string {
  const left = edits.filter(({ name }) => !fix?.edits.includes(name)).length;
  return left > 0 ? ` That leaves ${count(left, "other cause")} to take back by hand.` : "";
}

function narrowing({ traffic }: Report, { code }: Means): Advice[] {
  if (traffic?.blocksOn !== "unnamed" || traffic.moves.length === 0) return [];
  const marking = code("contracts: { TOOL: { writes: true } }");
  const what = `every move blocks, because the suite names no tool that writes. Mark each with ${marking}, and once that is merged, moves among reads and replies will only be shown.`;
  return [{ when: "To block less", what }];
}

export function adviceFor(report: Report, means: Means): Advice[] {
  const cases = outdated(report);
  if (report.verdict === "blocked") {
    const apply = means.apply ?? applying(means);
    const accept = means.accept ?? accepting(report, means);
    const byHand =
      report.edits.length > 0
        ? "take back or reword the cause"
        : report.cases.length > 0
          ? "repair the agent or restore the case"
          : "repair the agent";
    const mayUpdate = cases.some((result) => !result.accepted) && !report.suite.redacted;
    return [
      { when: "If this is a mistake", what: report.fix?.patch ? `${apply}.${leftOver(report)}` : `${byHand}.` },
      { when: "If it is intended", what: mayUpdate ? `${updating(report, means)}, and ${accept}.` : `${accept}.` },
      ...narrowing(report, means),
    ];
  }
  const accepted = cases.filter((result) => result.accepted);
  if (accepted.length === 0) return [];
  const stale = count(accepted.length, "accepted case still expects", "accepted cases still expect");
  const remedy = report.suite.redacted ? "edit the cases" : updating(report, means);
  return [{ when: "Before merging", what: `${remedy}. ${stale} the old behaviour, and will guard nothing.` }];
}
