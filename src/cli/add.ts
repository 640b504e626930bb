import { type Added, type AddRequest, addCases } from "../author/add/add.js";
import { InputError } from "../core/errors.js";
import { count } from "../core/text.js";
import { displayPath, expand, isFolder, resolveFrom } from "../system/files/names.js";
import { progressOn } from "../system/progress.js";
import { withWorkspace } from "../workspace/workspace.js";
import { type Flags, optionsOfFlags } from "./flags.js";
import { type Host, print } from "./host.js";
import { runOptions } from "./run.js";

const USUAL_LIMIT = 25;

function summaryOf({ ids, file, runs }: Added, isAll: boolean): string[] {
  const cases = `Added ${count(ids.length, "case")}${ids.length > 0 ? ` to ${displayPath(file)}` : ""}`;
  if (runs === undefined) return [`${cases}.`];
  if (!isAll)
    return [
      `Added the case ${ids[0]} to ${displayPath(file)}${runs > 1 ? `, from one of ${count(runs, "run")} (choose with --case, or take --all)` : ""}.`,
      "It expects what the run did. If that was the incident, change it to what should have happened.",
    ];
  const cautions = [
    "They expect what the runs did, right or wrong.",
    "Their prompts and mocks may hold personal data. Read them before you commit.",
  ];
  return [`${cases}, from ${count(runs, "run")}.`, ...(ids.length > 0 ? cautions : [])];
}

/** A shell turns a glob into many words, so the last one is the suite only if it looks like one. */
function filesAndSuite(flags: Flags, { cwd }: Host): { patterns: string[]; suite?: string } {
  const last = flags.positionals.at(-1) ?? "";
  const given = flags.positionals.length;
  const isSuite =
    /\.ya?ml$|suite[^\\/]*\.json$/i.test(last) ||
    isFolder(resolveFrom(cwd, last)) ||
    (given === 2 && !flags.all && !/\.(jsonl|eval|[ct]sv)$|(evalset|test)\.json$/i.test(last));
  return given > 1 && isSuite
    ? { patterns: flags.positionals.slice(0, -1), suite: last }
    : { patterns: flags.positionals, suite: flags.suite };
}

export async function addCommand(flags: Flags, host: Host): Promise<number> {
  const { patterns, suite } = filesAndSuite(flags, host);
  const isAll = Boolean(flags.all || flags.limit);
  const single = (["id", "case", "decision", "prompt"] as const).find((name) => isAll && flags[name]);
  if (single)
    throw new InputError(`--${single} is for one run, and does not go with --all.`, "Leave one of the two out.");
  const [first, ...rest] = patterns.flatMap((pattern) => {
    const files = expand(host.cwd, pattern, "**/*.{json,jsonl,eval}");
    if (files.length === 0)
      throw new InputError(
        "there is no such file.",
        "Give recorded runs as JSON or JSON Lines, an eval set, or a CSV.",
        pattern,
      );
    return files;
  });
  if (!first) throw new InputError("add needs a recorded run.", "Give its file: routecheck add TRACE.");
  const progress = progressOn(host, "case");
  const trying = flags.try ? { ...runOptions(flags, host), onProgress: progress.update } : undefined;
  const request: AddRequest = {
    files: [first, ...rest],
    limit: isAll ? (optionsOfFlags(flags).limit ?? USUAL_LIMIT) : undefined,
    case: flags.case,
    decision: flags.decision,
    tryouts: flags.tryouts,
    id: flags.id,
    prompt: flags.prompt,
    where: flags.where,
    trying,
    to: flags.to && resolveFrom(host.cwd, flags.to),
  };
  const added = await withWorkspace({ ...host, ...trying, suite, mayBeEmpty: true }, (workspace) =>
    addCases(request, workspace),
  ).finally(progress.clear);
  print(host, [
    ...summaryOf(added, isAll),
    flags.decision && "It expects what the log shows, and holds the customer's words. Read it before you commit.",
    flags.tryouts && "A model wrote them, so none is critical. Read them, and mark those that must hold.",
    ...added.notes,
    added.lacksPrompt && "A run holds no prompt: write one in place of the TODO.",
    !added.isRead && "The suite does not read that file yet: list it under cases.",
  ]);
  return 0;
}
