import { asObject, isObject, type Json, omit } from "../core/json.js";
import type { CaseResult, Report, SideResult, StoredSuite } from "../core/report.js";
import type { Trace } from "../core/trace.js";
import { withoutPrompt } from "../suite/agent-parts.js";

/** The keys of a case that may hold arguments, outputs or text. */
const CONTENT = [
  ...["prompt", "messages", "mocks", "script", "invoke", "then", "tools", "system", "files", "setup", "env"],
  ...["args", "match", "result", "error", "reply", "state", "judge", "check"],
];

const bareTrace = ({ exchanges, rulings: _, transcript: __, ...rest }: Trace): Trace => ({
  ...rest,
  exchanges: exchanges.map(({ calls, turns, end }) => ({
    turns,
    end,
    calls: calls.map(({ tool, turn, status, injected, offered }) => ({ tool, turn, status, injected, offered })),
  })),
});

const bareSide = (side: SideResult): SideResult => ({
  ...side,
  example: side.example && bareTrace(side.example),
  paths: side.paths?.map((path) => ({ ...path, prompt: undefined, trace: path.trace && bareTrace(path.trace) })),
});

function bareCase(result: CaseResult): CaseResult {
  const { head, base } = result.sides;
  return {
    ...result,
    prompt: "",
    paraphrases: undefined,
    lead: result.lead && { ...result.lead, prompt: undefined },
    ledger: undefined,
    faults: result.faults?.filter(({ value }) => value === undefined),
    sides: { head: bareSide(head), base: base && bareSide(base) },
    samples: result.samples.map(({ traces, firstRound }) => ({
      prompt: "",
      firstRound,
      traces: traces.map(bareTrace),
    })),
  };
}

function withoutContent(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => withoutContent(item) ?? null);
  if (!isObject(value)) return value;
  // The keys under `counts` are the names of tools.
  const entries = Object.entries(omit(value, CONTENT));
  return Object.fromEntries(entries.map(([key, item]) => [key, key === "counts" ? item : withoutContent(item)]));
}

const bareSuite = ({ path, agent, shared, cases }: StoredSuite): StoredSuite => ({
  path,
  agent: withoutPrompt(agent),
  shared: { ...omit(shared, ["mocks"]), defaults: withoutContent(shared.defaults) },
  cases: cases.map((stored) => ({ ...stored, source: asObject(withoutContent(stored.source)) })),
  redacted: true,
});

const bareTexts = <T>(item: T): T => ({ ...item, before: "", after: "" });

/** For `privacy: minimal`: a report's data without arguments, outputs or text. Its sentences were worded without them. */
export const minimalReport = (report: Report): Report => ({
  ...report,
  edits: report.edits.map((edit) => ({ ...bareTexts(edit), hunks: edit.hunks?.map(bareTexts) })),
  differences: report.differences?.map(bareTexts),
  traffic: report.traffic && { ...report.traffic, ledgers: [] },
  steps: undefined,
  baseSteps: undefined,
  usedFiles: null,
  suite: bareSuite(report.suite),
  cases: report.cases.map(bareCase),
});
