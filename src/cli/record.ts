import { type Recorded, recordPrompts } from "../author/record/record.js";
import { InputError } from "../core/errors.js";
import { clip, count, show } from "../core/text.js";
import { readPrompts } from "../logs/sheets/sheet.js";
import { columns } from "../report/terminal.js";
import { spendingText } from "../report/words/footer.js";
import { displayPath, resolveFrom } from "../system/files/names.js";
import { progressOn } from "../system/progress.js";
import type { Flags } from "./flags.js";
import { type Host, type Lines, print } from "./host.js";
import { runOptions } from "./run.js";

const MOST_SHOWN = 40;
const MARKS = { steady: "✓", unsteady: "?", faulty: "!" };

function caseLines({ ids, cases }: Recorded): string[] {
  const rows = cases.map(({ steadiness, paths }, index) => [
    `${MARKS[steadiness]} ${ids[index]}`,
    clip(paths.map((path) => path.join(" → ") || "no call").join("  or  "), 120),
  ]);
  return [
    ...columns(rows.slice(0, MOST_SHOWN)),
    ...(rows.length > MOST_SHOWN ? [`… and ${rows.length - MOST_SHOWN} more`] : []),
  ];
}

function summaryOf({ ids, cases, file, known, withSecrets, unmocked, isRead }: Recorded): Lines {
  const having = (steadiness: string): number => cases.filter((item) => item.steadiness === steadiness).length;
  const steady = having("steady");
  const unsteady = having("unsteady");
  const faulty = having("faulty");
  return [
    ids.length > 0 ? `Wrote ${count(ids.length, "case")} to ${displayPath(file)}, tagged recorded.` : "Wrote no case.",
    ids.length > 0 && "They hold what the agent does today, right or wrong. Read them, and correct what is wrong.",
    steady > 0 && `✓ ${steady} steady, and so critical.`,
    unsteady > 0 &&
      `? ${unsteady} unsteady, and so unable to block. Keep the right path under anyOf, and put critical: true in place of review: true.`,
    faulty > 0 &&
      `! ${faulty} steady but faulty, and so marked for review: a call breaks its schema or a contract, or the agent does not stop.`,
    known > 0 && `Left out ${count(known, "prompt")} that the suite already has, or that the file repeats.`,
    withSecrets > 0 && `Left out ${count(withSecrets, "prompt")} with a secret in it.`,
    unmocked.length > 0 &&
      `No mock answers ${clip(unmocked.join(", "), 200)}, so the model got {"ok":true}. Add mocks where a result decides the next call.`,
    !isRead && "The suite does not read that file yet: list it under cases.",
  ];
}

export async function recordCommand(flags: Flags, host: Host): Promise<number> {
  const [path, suite = flags.suite] = flags.positionals;
  if (!path) throw new InputError("record needs prompts.", "Give a text file with one to a line, or a CSV.");
  const { items, notes } = readPrompts(resolveFrom(host.cwd, path));
  if (items.length === 0) throw new InputError("this file holds no prompt.", "Write one to a line.", path);
  const options = runOptions(flags, host);
  if (options.trials === 1) throw new InputError("One trial cannot show what is steady.", "Give --trials 2 or more.");
  const to = flags.to && resolveFrom(host.cwd, flags.to);
  const progress = progressOn(host, "prompt");
  const recorded = await recordPrompts(items, {
    ...options,
    suite,
    to,
    savesResults: flags.mocks,
    onProgress: progress.update,
  }).finally(progress.clear);
  const { failures, usage, ids } = recorded;
  print(host, [
    ...(ids.length > 0 ? [...caseLines(recorded), ""] : []),
    ...summaryOf(recorded),
    flags.mocks &&
      ids.length > 0 &&
      "Their mocks hold what the real tools returned. Read them for personal data before you commit.",
    ...notes,
    ...failures.flatMap(({ reason, prompts }) => [
      `✗ Not recorded: ${count(prompts.length, "prompt")}, such as ${show(prompts[0], 80)}.`,
      `  ${reason}`,
    ]),
    spendingText(usage),
  ]);
  return failures.length > 0 ? 3 : 0;
}
