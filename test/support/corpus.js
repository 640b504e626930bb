// Suites over the public data in ../shared/corpus.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CORPUS, project } from "./project.js";
import { model, SUITE } from "./shop.js";

export const json = (name) => JSON.parse(readFileSync(join(CORPUS, name), "utf8"));
export const records = (name) => readFileSync(join(CORPUS, name), "utf8").trim().split("\n").map(JSON.parse);

/** The Berkeley cases, each with its id as its prompt, for `bfclModel`. */
export const bfclCases = () => json("bfcl/cases.json").map((item) => ({ ...item, prompt: item.id }));

/** A stand-in that gives a real model's recorded answers. */
export function bfclModel(name) {
  const answers = new Map(records(`bfcl/${name}.jsonl`).map((record) => [record.case, record.messages[0]]));
  return model(({ prompt }) => {
    const { content, tool_calls } = answers.get(prompt);
    return {
      reply: content,
      calls: (tool_calls ?? []).map((call) => ({ tool: call.function.name, raw: call.function.arguments })),
    };
  });
}

export const AIRLINE = { traces: "runs.json", tools: join(CORPUS, "tau-airline/tools.json"), errorPattern: "^Error" };

function airlineExpectation(task) {
  const writing = json("tau-airline/tools.json")
    .map((item) => item.function.name)
    .filter((name) => /^(book|cancel|update|send)_/.test(name));
  const calls = task.actions
    .filter(({ name }) => writing.includes(name))
    .map(({ name, kwargs }) => ({ tool: name, args: kwargs }));
  // The reward looks only at the database, so writes are counted: a contract would also fail a try that was refused.
  const counts = Object.fromEntries(writing.map((name) => [name, calls.filter((call) => call.tool === name).length]));
  return { calls, counts, order: "set", failedAttempts: 99 };
}

/** Each task was run four times. `nth` says which of them a run is. */
function airlineRuns() {
  const runs = records("tau-airline/gpt-4o.jsonl");
  return runs.map((run) => ({ run, nth: runs.filter((other) => other.case === run.case).indexOf(run) }));
}

/** The files of a suite in which each run is a case, such as airline-3/0, tagged with its official reward. */
export function airlineRunByRun() {
  const cases = json("tau-airline/tasks.json").flatMap((task) =>
    task.rewards.map((reward, nth) => ({
      id: `${task.id}/${nth}`,
      tags: [String(reward)],
      expect: airlineExpectation(task),
    })),
  );
  const runs = airlineRuns().map(({ run, nth }) => ({ ...run, case: `${run.case}/${nth}` }));
  return { [SUITE]: { agent: AIRLINE, cases }, "cases/runs.json": runs };
}

/** A repository with two runs of each task, such as "01", in its working tree, and the other two on main. */
export function airlineInHalves(ours) {
  const half = (isOurs) => airlineRuns().flatMap(({ run, nth }) => (ours.includes(nth) === isOurs ? run : []));
  const cases = json("tau-airline/tasks.json").map((task) => ({ id: task.id, expect: airlineExpectation(task) }));
  const repo = project();
  repo.commit({ [SUITE]: { agent: AIRLINE, cases }, "cases/runs.json": half(false) });
  return repo.write({ "cases/runs.json": half(true) });
}
