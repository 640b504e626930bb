import { info } from "@actions/core";
import { digest } from "../core/json.js";
import type { Report } from "../core/report.js";
import { explain } from "../github/client.js";
import { livePull } from "../github/pulls.js";
import { placePatch, type Suggestion, suggestOnce } from "../github/suggestions.js";
import { id, paragraphs } from "../report/comment-section.js";
import { prose, verbatimBlock } from "../report/escape.js";
import { fixText } from "../report/words/fix.js";
import type { Job } from "./job.js";

const MOST_SUGGESTIONS = 10;

function bodyOf({ identity }: Job, report: Report, { lines }: Suggestion, total: number): string {
  return paragraphs(
    `**${prose(identity.checkName)}:** this edit breaks routing. ${fixText(report, id)}`,
    // A block with no line in it takes the lines away.
    lines.length > 0 ? verbatimBlock(lines.join("\n"), "suggestion") : "```suggestion\n```",
    total > 1 && `The fix is ${total} suggestions, which were tried together.`,
  );
}

/** Offers the fix on its lines. Tells whether it stands there, now or from an earlier run. */
export async function suggestFix(job: Job, report: Report): Promise<boolean> {
  const { github, identity, situation, signal } = job;
  const { pull, sha } = situation;
  const patch = report.fix?.patch;
  if (!identity.suggest || !pull || pull.restricted === "fork" || signal.aborted) return false;
  // A suggestion cannot say which line ends it has.
  if (!patch || patch.includes("\r") || report.verdict !== "blocked") return false;
  try {
    const suggestions = await placePatch(github, pull.number, patch);
    if (!suggestions || suggestions.length > MOST_SUGGESTIONS) return false;
    if ((await livePull(github, pull.number)).headSha !== sha) return false;
    for (const [index, suggestion] of suggestions.entries()) {
      const { path, old, lines } = suggestion;
      const marker = `<!-- routecheck:${identity.key} fix:${digest([index, path, old, lines]).slice(0, 12)} -->`;
      const body = bodyOf(job, report, suggestion, suggestions.length);
      await suggestOnce(github, { number: pull.number, sha }, suggestion, marker, body);
    }
    return true;
  } catch (error) {
    info(`The fix was not suggested, so the comment carries it: ${explain(error, "pull-requests: write")}.`);
    return false;
  }
}
