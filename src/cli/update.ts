import picocolors from "picocolors";
import { updateSuite } from "../author/update/update.js";
import type { WhyKept } from "../author/update/update-case.js";
import { groupBy } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import { clip, count } from "../core/text.js";
import { logSafe, printable } from "../report/escape.js";
import { readReport } from "../store/file.js";
import { resolveFrom } from "../system/files/names.js";
import { withWorkspace } from "../workspace/workspace.js";
import type { Flags } from "./flags.js";
import { type Host, print, wantsColour } from "./host.js";

function keptText(kept: WhyKept): string {
  switch (kept.why) {
    case "forbidden":
      return `The agent calls ${kept.tool}, which the case forbids. If that is meant, edit the case.`;
    case "writes":
      return `The agent makes a new call to ${kept.tool}, which writes. If that is meant, add --all, or name the case with --only ID.`;
    case "ruled-out":
      return "An argument fails in a case that rules out values with $not or $absent. If that is meant, edit the case.";
    case "unsteady":
      return "What the agent now does varies between trials, so there is nothing steady to expect.";
    case "few-trials":
      return "The report has too few trials to show what is steady. Run with --trials 5, or add --all.";
    case "still-holds":
      return "Nearly all trials still make the calls that the case expects.";
    case "unwritable":
      return "The new value is masked, or looks secret or volatile. Write a matcher for it.";
    case "not-routing":
      return "It would fail whichever calls it expected: look at its reply, its results, its checks or the tool's schema.";
    case "edited":
      return "The case has changed since this report. Run the suite again.";
    case "weakened":
      return "The change has already edited or removed the case, which only has to be accepted.";
    case "not-blocked":
      return "It fails, and does not block. To rewrite it too, add --all, or name it with --only ID.";
    case "other-model":
      return "A case is fitted to the agent's own model only.";
    case "shared":
      return "A YAML alias shares its expectation with something that is not to change. Edit it by hand.";
  }
}

function coloured(diff: string, host: Host): string {
  const colours = picocolors.createColors(wantsColour(host));
  return logSafe(printable(diff)).replace(/^-.*/gm, colours.red).replace(/^\+.*/gm, colours.green);
}

export async function updateCommand(flags: Flags, host: Host): Promise<number> {
  const [path, suitePath = flags.suite] = flags.positionals;
  if (!path)
    throw new InputError(
      "update needs a report.",
      "Write one with routecheck run --json FILE, or download the action's.",
    );
  const report = readReport(resolveFrom(host.cwd, path));
  const choice = { only: flags.only ?? [], all: flags.all === true };
  const { rewritten, renamed, kept, holdout, diff } = await withWorkspace(
    { ...host, suite: suitePath ?? report.suite.path },
    (workspace) => updateSuite(report, choice, workspace),
  );

  if (diff) host.stdout.write(`${coloured(diff, host)}\n`);
  const isNoneBlocked = renamed.length + rewritten.length + kept.length + holdout === 0;
  print(host, [
    isNoneBlocked
      ? "No such case is blocked, so there is nothing to update. A move of the traffic needs only the label, or --accept."
      : `Updated ${count(rewritten.length, "case")}.`,
    ...renamed.map(([old, name]) => `Renamed ${old} to ${name} in expected calls, mocks and conversations.`),
    rewritten.some(({ critical }) => critical) &&
      "Read the diff: it is what the agent does now, right or wrong. An edited critical case still has to be accepted, with the label or --accept.",
    ...[...groupBy(kept, (item) => [keptText(item), item.isRenamed].join()).values()].flatMap((same) => [
      `! ${same[0].isRenamed ? "Renamed, and otherwise left alone" : "Left alone"}: ${clip(same.map(({ id }) => id).join(", "), 400)}`,
      `  ${keptText(same[0])}`,
    ]),
    ...(holdout > 0 ? [`! Left alone: ${count(holdout, "holdout case")}, which must not be fitted to the agent.`] : []),
  ]);
  return 0;
}
