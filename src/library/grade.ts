import { InputError } from "../core/errors.js";
import { asList, asObject, type Json, type JsonObject, objectsIn, parseJson, toJson } from "../core/json.js";
import type { Trace } from "../core/trace.js";
import { gradeTrace } from "../grade/trial.js";
import type { Conversation } from "../logs/log.js";
import { isMessage } from "../logs/messages/read.js";
import { SpanCollector } from "../logs/spans/collector.js";
import { traceOf } from "../logs/trace.js";
import { conversationOf } from "../logs/turns/conversation.js";
import { wordFindings } from "../report/words/findings.js";
import { quoting } from "../report/words/quote.js";
import { readCase, surroundingsOf } from "../suite/case.js";
import { readContracts } from "../suite/mocks.js";
import { validateSuite } from "../suite/validate.js";
import { secretsOf } from "../system/secrets.js";
import { readTools } from "../wire/tools.js";
import type { ContractInput, ExpectInput, Grade, TraceInput } from "./types.js";

/** Drops what JSON cannot hold, such as a tool's function. */
const plain = (value: unknown): Json => parseJson(toJson(value ?? null));

function conversationOfSpans(batches: readonly JsonObject[]): Conversation | undefined {
  const spans = new SpanCollector();
  if (batches.length === 0 || !batches.every((batch) => spans.add(batch, { file: "" }))) return undefined;
  const [run, ...others] = spans.logs({ asTrials: true });
  if (!run || others.length > 0)
    throw new InputError(
      `These spans hold ${run ? "several runs" : "no run"} of an agent.`,
      "Give those of one trace.",
    );
  return run.read();
}

function readTrace(trace: TraceInput): Trace {
  const written = plain(trace);
  if (asObject(written).exchanges) return written as unknown as Trace;
  const isLog = asList(written).some((item) => isMessage(item) && asObject(item).tool === undefined);
  const record = Array.isArray(written) ? { [isLog ? "messages" : "steps"]: written } : asObject(written);
  return traceOf(conversationOfSpans(objectsIn(asList(written))) ?? conversationOf(record));
}

/** Grades one recorded run by the rules of a suite. Throws an InputError if it cannot be graded. */
export function grade(
  trace: TraceInput,
  expect: ExpectInput,
  tools?: readonly object[],
  contracts: Record<string, ContractInput> = {},
): Grade {
  const source = { id: "trace", expect: plain(expect) };
  validateSuite({ cases: [source], contracts: plain(contracts) });
  const offered = tools && readTools(plain(tools));
  const around = surroundingsOf({ contracts: readContracts(plain(contracts), {}), shared: {} });
  const judge = (): never => {
    throw new InputError(
      "grade() calls no model, so it cannot ask a judge.",
      "Put this expectation in a suite and use run().",
    );
  };
  const trial = gradeTrace(readTrace(trace), {
    testCase: readCase({ source }, around, {}),
    paraphrase: 0,
    tools: offered,
    judge,
  });
  if (trial.kind === "ungraded") throw new InputError(trial.detail);
  const findings = wordFindings(trial.findings, quoting(secretsOf(process.env)));
  return { passed: trial.passed, dimensions: trial.dimensions, findings };
}
