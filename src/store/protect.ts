import { asObject, type Json, type JsonObject, omit } from "../core/json.js";
import type { CaseResult, Report, SideResult, StoredSuite } from "../core/report.js";
import type { Secrets } from "../core/secrets.js";
import type { Finding, Trace } from "../core/trace.js";

const bareTrace = ({ exchanges, rulings: _, ...rest }: Trace): Trace => ({
  ...rest,
  exchanges: exchanges.map(({ calls, turns, end }) => ({
    turns,
    end,
    calls: calls.map(({ tool, turn, status, injected, offered }) => ({ tool, turn, status, injected, offered })),
  })),
});

/** Findings on selection name tools and nothing else. The others may quote. */
function bareFinding(finding: Finding): Finding {
  if (finding.dimension === "selection") return finding;
  const message =
    finding.dimension === "sequence"
      ? finding.message.replace(/ \{.*\}…?| \{.*…|: .*(?=\), expected)/s, "")
      : `${finding.tool ?? "the outcome"} is not as expected${finding.path ? ` at ${finding.path}` : ""}`;
  return { ...finding, message };
}

const bareSide = (side: SideResult): SideResult => ({ ...side, example: side.example && bareTrace(side.example) });

function bareCase(result: CaseResult): CaseResult {
  const { head, base } = result.sides;
  return {
    ...result,
    prompt: "",
    hints: undefined,
    expected: result.expected?.map((call) => call.replace(/ \{.*/s, "")),
    findings: result.findings.map(bareFinding),
    reason: result.reason?.split(/[:\n]/)[0],
    notes: result.notes.map((note) => note.split(/[:\n]/)[0] ?? ""),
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
  if (typeof value !== "object" || value === null) return value;
  const kept = omit(value, [
    "prompt",
    "messages",
    "mocks",
    "script",
    "invoke",
    "then",
    "args",
    "match",
    "result",
    "error",
    "reply",
    "state",
    "judge",
    "tools",
  ]);
  return Object.fromEntries(
    Object.entries(kept).map(([key, item]) => [key, key === "counts" ? item : withoutContent(item)]),
  );
}

function bareSuite({ path, agent, shared, cases }: StoredSuite): StoredSuite {
  const bare = (source: JsonObject): JsonObject => asObject(withoutContent(source));
  const bareAgent = agent.kind === "model" ? { ...agent, system: undefined, params: {} } : agent;
  return {
    path,
    agent: bareAgent,
    shared: omit(shared, ["mocks"]),
    cases: cases.map((stored) => ({ ...stored, source: bare(stored.source) })),
    redacted: true,
  };
}

/** The report as it may be shown and stored: without secrets and, if `minimal`, without arguments, outputs or text. */
export function protect(report: Report, secrets: Secrets, minimal: boolean): Report {
  const cases = report.cases.map((result) => {
    const masked = secrets.mask(minimal ? bareCase(result) : result);
    // A masked trace could be graded differently, so it is never reused.
    const samples = masked.samples.map((sample, index) =>
      sample.traces === result.samples[index]?.traces ? sample : { ...sample, inputs: undefined },
    );
    return { ...masked, samples };
  });
  const edits = minimal ? report.edits.map((edit) => ({ ...edit, before: "", after: "" })) : report.edits;
  return {
    ...secrets.mask({ ...report, edits, suite: minimal ? bareSuite(report.suite) : report.suite, cases: [] }),
    cases,
  };
}
