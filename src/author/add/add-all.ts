// Many runs as a few cases.
import { isIgnored, OUTLINE } from "../../core/case.js";
import { unique } from "../../core/collections.js";
import { DataError, InputError } from "../../core/errors.js";
import { asList, asObject, type Json, type JsonObject, objectsIn, omit } from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import type { Suite } from "../../core/suite.js";
import { clip, count } from "../../core/text.js";
import { findTool } from "../../core/tool.js";
import { type Log, placeOf } from "../../logs/log.js";
import type { Sheet } from "../../logs/sheets/sheet.js";
import { displayPath } from "../../system/files/names.js";
import { hasUnlistedMembers } from "../../wire/tools.js";
import { callsFrom, entryOf, type Lasting, steadyArguments, steadyPath } from "../write/agreed.js";
import { slugOf } from "../write/append.js";
import { caseFromTrace, heardIn, pinnedArguments, scrubbed, type Writing, writingFor } from "../write/from-trace.js";
import { LoggedPaths, pathOf, runsIn, type SamePath } from "./cover.js";
import { chosenRuns, type LoggedRun, runIn } from "./runs.js";

type Example = LoggedRun & { case?: Json };
type Chosen = SamePath & { review?: true };

/** Paraphrases share one expectation and one set of mocks, so both hold only what is true of all. */
function withParaphrases(source: JsonObject, examples: readonly Example[], writing: Writing): JsonObject {
  const runs = examples.map(({ exchanges }) => exchanges[0]?.calls.filter((call) => !isIgnored(writing, call)) ?? []);
  const path = steadyPath(runs);
  if (!path) return source;
  const prompts = examples.flatMap((example) => scrubbed(example.prompts, writing.secrets));
  const lasting: Lasting = (call) => pinnedArguments(call, heardIn(prompts, runs[0] ?? []), writing);
  const mocks = Object.entries(asObject(source.mocks)).map(([tool, rules]) => [
    tool,
    Array.isArray(rules) ? objectsIn(rules).map((rule) => ({ ...omit(rule, ["when"]), times: 1 })) : rules,
  ]);
  return {
    ...source,
    prompt: prompts,
    mocks: source.mocks && Object.fromEntries(mocks),
    expect: {
      calls: callsFrom(path.map((turn) => turn.map((step) => entryOf(step.tool, steadyArguments(step, lasting))))),
    },
  };
}

function caseOf({ path, review }: Chosen, examples: readonly Example[], suite: Suite, secrets: Secrets): JsonObject[] {
  const [first] = examples;
  if (!first) return [];
  // Most paths start with the same lookups, so their end tells them apart. Recorded runs are found by their case's id.
  const ending = slugOf(unique(path).slice(-2).join(" ") || "no call");
  const id = !suite.abilities.canRepeat && first.case !== undefined ? String(first.case) : ending;
  const prompts = first.prompts.length > 0 ? first.prompts : [`${OUTLINE} write what the user asked`];
  const writing = writingFor(suite, secrets);
  const source = { id, review, ...caseFromTrace(scrubbed(id, secrets), prompts, first.exchanges, writing) };
  return [examples.length > 1 ? withParaphrases(source, examples, writing) : source];
}

function cautionsOn(chosen: readonly Chosen[]): string[] {
  const doubtful = chosen.filter(({ review }) => review).length;
  const merged = chosen.filter(({ path, examples }) => path.length > 0 && examples.length > 1).length;
  return [
    doubtful > 0 &&
      `${count(doubtful, "case is", "cases are")} marked review: true, and cannot block: a call failed, or the same prompt also took another path.`,
    merged > 0 &&
      `${count(merged, "case has", "cases have")} several prompts, and so only the arguments that those share. To check an id, split the case.`,
  ].filter((line) => line !== false);
}

const leftOut = (runs: number, why: string): string[] => (runs > 0 ? [`Left out ${count(runs, "run")} ${why}.`] : []);

/** The files are read twice, so that no more than the chosen runs is ever held. */
export async function casesOfRuns(
  files: readonly string[],
  where: readonly string[],
  suite: Suite,
  limit: number,
  secrets: Secrets,
): Promise<Sheet<JsonObject> & { runs: number }> {
  const { agent, cases } = suite;
  const isOpen = !agent.tools || agent.tools.some(hasUnlistedMembers) || ("loop" in agent && agent.loop === "harness");
  const paths = new LoggedPaths(cases, writingFor(suite, secrets).ignored);
  const eachRun = chosenRuns(files, where, suite);
  const left = { unread: 0, foreign: 0, covered: 0, tools: new Set<string>() };
  let runs = 0;
  let firstUnread: { error: DataError; place: string } | undefined;
  const sort = (run: Log, index: number): void => {
    const conversation = runIn(run);
    const foreign = pathOf(conversation).filter((tool) => !isOpen && !findTool(agent.tools, tool));
    for (const tool of foreign) left.tools.add(tool);
    if (foreign.length > 0) left.foreign++;
    else if (!paths.add(conversation, index)) left.covered++;
  };
  const others = await eachRun((run) => {
    try {
      sort(run, runs++);
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      left.unread++;
      firstUnread ??= { error, place: placeOf(run) };
    }
  });
  if (runs === 0 && others > 0)
    throw new InputError(
      `None of the ${count(others, "run")} fits --where.`,
      "Check the name of the field and its value. A dot leads into an object.",
    );
  if (runs === 0)
    throw new InputError(
      `There is no run in ${clip(files.map(displayPath).join(", "), 300)}.`,
      "Give recorded runs as JSON or JSON Lines.",
    );
  if (firstUnread && left.unread === runs) {
    const { error, place } = firstUnread;
    throw new InputError(`${error.problem} No run could be read, of ${runs}.`, error.remedy, place);
  }

  const { chosen: groups, rest } = paths.pick(limit);
  const chosen = groups.map((group): Chosen => {
    const sound = group.examples.filter((example) => paths.isSound(example));
    return sound.length > 0
      ? { ...group, examples: sound }
      : { ...group, examples: group.examples.slice(0, 1), review: true };
  });
  const wanted = new Set(chosen.flatMap(({ examples }) => examples.map(({ index }) => index)));
  const read = new Map<number, Example>();
  let index = 0;
  if (wanted.size > 0)
    await eachRun((run) => {
      if (wanted.has(index)) read.set(index, { ...runIn(run), case: run.case });
      index++;
    });

  const covered = new Set(chosen.flatMap(({ path }) => path));
  const missed = unique(rest.flatMap(({ path }) => path)).filter((tool) => !covered.has(tool) && !paths.expects(tool));
  const listed = (tools: Iterable<string>): string => clip([...tools].join(", "), 300);
  const notes = [
    ...cautionsOn(chosen),
    ...leftOut(runsIn(chosen) - wanted.size, "that took the same paths as those added"),
    ...leftOut(others, "that --where does not pick"),
    ...leftOut(left.covered, "that the suite already covers"),
    ...leftOut(
      runsIn(rest),
      `on ${count(rest.length, "other path")}, beyond --limit ${limit}${missed.length > 0 ? `, and so no case calls ${listed(missed)}` : ""}`,
    ),
    ...leftOut(left.foreign, `that called what the agent does not have: ${listed(left.tools)}`),
    ...leftOut(
      left.unread,
      `that could not be read, the first at ${firstUnread?.place}: ${firstUnread?.error.problem.replace(/\.$/, "")}`,
    ),
  ];
  const items = chosen.flatMap((group) =>
    caseOf(
      group,
      group.examples.flatMap((example) => asList(read.get(example.index))),
      suite,
      secrets,
    ),
  );
  return { items, notes, runs: runs + others };
}
