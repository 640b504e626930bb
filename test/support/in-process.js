// Drives the real verdict and sampler with agents that play from a pattern, so that no process or server is needed.

import { NoGrade, traced, ungraded } from "../../src/core/trace.js";
import { Ledger } from "../../src/ledger/ledger.js";
import { Pace } from "../../src/providers/pace.js";
import { gatherEvidence } from "../../src/run/gather.js";
import { Checks } from "../../src/sampling/checks.js";
import { Sampler } from "../../src/sampling/sampler.js";
import { restoreSuite } from "../../src/store/suite.js";
import { planRun } from "../../src/verdict/probes/of-cases.js";
import { withDecisions } from "../../src/verdict/probes/of-decisions.js";
import { conclude } from "../../src/verdict/results/results.js";

export const MODEL = { kind: "model", provider: "openai", model: "m", params: {} };
export const toolNamed = (name, more) => ({ name, kind: "function", shape: "bare", ...more });
export const caseOf = (id, more) => ({ id, prompt: id, expect: { calls: ["a"] }, ...more });

export const suiteOf = ({ cases = [caseOf("c")], agent = MODEL, judge, ...shared } = {}) =>
  restoreSuite({
    path: "suite.yaml",
    agent,
    judge,
    shared: { contracts: { w: { writes: true } }, ...shared },
    cases: cases.map(({ tools, ...source }) => ({ source, tools })),
  });

const callOf = (call) => (typeof call === "string" ? { tool: call, args: {} } : call);

/** Each call is a tool's name, or `{ tool, args }`. */
export const traceOf = (calls, more) => ({
  exchanges: [
    { calls: calls.map((call) => ({ ...callOf(call), turn: 1, status: "success" })), turns: 1, end: "stopped" },
  ],
  ...more,
});

const TOOLS = { p: ["a"], f: ["b"], g: ["d"], h: ["w"], t: ["w", "w"], s: [] };
const REASONS = { o: "outage", k: "no-key", r: "rejected", c: "crash", u: "unrecorded", n: "unprepared" };
export const tracesOf = (letters, more) => [...letters].map((letter) => traceOf(TOOLS[letter], more));

/** "pf" goes round and round. "ppp|o" plays the part before the bar once. */
function letterAt(pattern, index) {
  const [start, round] = pattern.includes("|") ? pattern.split("|") : ["", pattern];
  return start[index] ?? round[(index - start.length) % round.length];
}

/**
 * A trial passes (p), fails (f, or g with another tool), makes an unwanted write (h, or t for two), or only says
 * something (s). Or it meets an outage (o), no key (k), a rejection (r), a crash (c), a gap in its record (u) or a
 * checkout that is not ready (n). `plays` is such a pattern, or gives one for a prompt, a definition and a model.
 * `letters` gives the calls of further letters.
 */
function agentOf(name, { plays = "p", letters, records, definition, ...inputs }, log) {
  const played = new Map();
  const prepare = async (scene, defined = definition) => {
    const prompt = scene.opening[0]?.text;
    if (records) {
      const attempts = [...records].map((letter) =>
        REASONS[letter] ? ungraded(REASONS[letter], letter) : traced(tracesOf(letter, { recorded: true }))[0],
      );
      return { source: { kind: "recorded", attempts } };
    }
    const key = JSON.stringify([prompt, defined, scene.model]);
    const play = async () => {
      const index = played.get(key) ?? 0;
      played.set(key, index + 1);
      log.push(`${name} ${prompt}`);
      const letter = letterAt(typeof plays === "string" ? plays : plays(prompt, defined, scene.model), index);
      if (REASONS[letter]) throw new NoGrade(REASONS[letter], letter);
      return traceOf(letters?.[letter] ?? TOOLS[letter], inputs.trace);
    };
    return {
      inputs: inputs.inputs,
      dependsOnCode: inputs.dependsOnCode,
      offered: inputs.offered,
      tools: inputs.tools,
      doubt: () => inputs.doubt,
      definition: defined,
      source: { kind: "live", play },
    };
  };
  return {
    prepare: (scene) => prepare(scene),
    vary: (defined, scene) => prepare(scene, defined),
  };
}

/** One decision for each letter of `logs`, which is what its log did. Their prompts are d0, d1 and so on. */
function trafficOf({ logs, decision, stakes, never, further = [], isSameProgram = false }) {
  const decisions = [...logs].map((letter, index) => ({
    id: `d${index}`,
    opening: [{ role: "user", text: `d${index}` }],
    logged: TOOLS[letter]?.map(callOf),
    ignored: [],
    sort: TOOLS[letter]?.[0] ? { turn: "call", tool: TOOLS[letter][0] } : { turn: "reply" },
    location: { file: "log.jsonl", line: index + 1, column: 1 },
    turn: 1,
    isPrivate: false,
    ...decision,
  }));
  const usual = { writes: ["w"], reads: ["a", "b"], excused: [], toReach: [], blocksOn: "writes" };
  return {
    decisions,
    stakes: { ...usual, ...stakes },
    reading: { tools: [], contracts: new Map(), never },
    further,
    isSameProgram,
  };
}

/**
 * `head` and `base` each hold a suite's keys under `suite`, and what `agentOf` takes. `base.samples` is its report's.
 * `traffic` is what `trafficOf` takes.
 */
export async function runWith({
  head = {},
  base,
  allCritical = false,
  effort = "normal",
  concurrency = 8,
  seed = 1,
  ledger = new Ledger(),
  traffic,
  ...terms
}) {
  const log = [];
  const suite = suiteOf(traffic ? { cases: [], traffic: "logs", ...head.suite } : head.suite);
  const baseline = base && {
    suite: suiteOf(traffic ? { cases: [], ...base.suite } : base.suite),
    samples: new Map(Object.entries(base.samples ?? {})),
    histories: new Map(Object.entries(base.histories ?? {})),
    hasSameCode: base.hasSameCode ?? true,
    hasSameSettings: true,
  };
  const ofCases = planRun(suite, baseline, { failOn: allCritical ? "any" : undefined, effort, ...terms });
  const plan = traffic ? withDecisions(ofCases, trafficOf(traffic), baseline) : ofCases;
  const agents = { head: agentOf("head", head, log), base: base && agentOf("base", base, log) };
  const meter = {
    runTrial: (_, trial) => trial(),
    usage: {
      get modelCalls() {
        return log.length;
      },
    },
  };
  const sampler = new Sampler(
    { agents, judges: {}, checks: new Checks({}), ledger },
    { concurrency, pace: new Pace(concurrency, 1), signal: new AbortController().signal, meter, seed },
  );
  const evidence = await gatherEvidence(plan, sampler);
  const concluded = conclude(evidence);
  return { ...concluded, result: concluded.results[0], plan, evidence, log, ledger };
}

/** Such as "regressed 0/6 6/6": the status, and the trials passed on the change and on the baseline. */
export const brief = ({ status, head, base }) =>
  [status, ...[head, base].map((score) => (score ? `${score.passed}/${score.trials}` : "-"))].join(" ");
