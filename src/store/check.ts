import { Ajv2020 } from "ajv/dist/2020.js";
import { once } from "../core/collections.js";
import { DataError } from "../core/errors.js";
import { asObject, type Json, type JsonObject } from "../core/json.js";
import { FORMAT, type Report } from "../core/report.js";
import { clip } from "../core/text.js";
import { DIMENSIONS, perDimension } from "../core/trace.js";
import { VERSION } from "../core/version.js";
import { STATUSES } from "../verdict/status.js";
import { withSummary } from "../verdict/summary.js";

// A report may come from a fork, so everything that is later printed without escaping is pinned down here.
const [text, number, flag] = [{ type: "string" }, { type: "number" }, { type: "boolean" }];
const amount = { type: ["number", "null"] };
const list = (items: JsonObject): JsonObject => ({ type: "array", items });
const shape = (required: JsonObject, optional: JsonObject = {}): JsonObject => ({
  type: "object",
  required: Object.keys(required),
  properties: { ...required, ...optional },
});

const score = shape({ trials: number, passed: number });
const dimensions = shape(perDimension(() => ({ enum: ["pass", "fail", "skip"] })));
const location = shape({ file: text, line: number, column: number });
const call = shape(
  { tool: text, turn: number, status: { enum: ["success", "failed", "pending", "unanswered"] } },
  { malformed: text, error: text },
);
const trace = shape(
  { exchanges: list(shape({ calls: list(call), turns: number, end: text }, { reply: text })) },
  { costUsd: amount, durationMs: amount },
);
const side = shape({ mostly: dimensions }, { example: trace });
const tools = list(shape({ name: text, kind: text, shape: text }));

const result = shape(
  {
    id: text,
    critical: flag,
    status: { enum: [...STATUSES] },
    head: score,
    base: { ...score, type: ["object", "null"] },
    dimensions,
    findings: list(shape({ dimension: { enum: [...DIMENSIONS] }, message: text })),
    causes: list(text),
    blocks: flag,
    notes: list(text),
    tags: list(text),
    prompt: text,
    sides: shape({ head: side }, { base: side }),
    samples: list(
      shape({ prompt: text, traces: list(trace) }, { inputs: text, firstRound: shape({ head: number, base: number }) }),
    ),
  },
  {
    change: { enum: ["new", "edited", "demoted", "removed"] },
    experiment: { anyOf: [score, { const: "unsettled" }] },
    reason: text,
    expected: list(text),
    hints: list(text),
    choices: list(shape({ expected: text, called: text, trials: number })),
    durationMs: amount,
    location,
  },
);

const REPORT = shape(
  {
    version: text,
    verdict: { enum: ["pass", "blocked", "inconclusive"] },
    failOn: { enum: ["critical", "any", "never"] },
    durationMs: number,
    usage: shape({
      modelCalls: number,
      inputTokens: number,
      outputTokens: number,
      cachedInputTokens: number,
      costUsd: amount,
    }),
    notes: list(text),
    warnings: list(text),
    edits: list(shape({ name: text, before: text, after: text }, { location })),
    suite: shape({
      path: text,
      agent: shape({ kind: text }, { tools }),
      shared: shape({}),
      cases: list(shape({ source: shape({}) }, { tools })),
    }),
    cases: list(result),
  },
  {
    commit: { type: "string", pattern: "^[0-9a-f]{7,64}$" },
    baseline: shape({ label: text }, { commit: text, ref: text }),
    shard: shape({ index: number, total: number }),
    incomplete: text,
    acceptance: shape({}, { by: text, inconclusive: flag }),
    unknownRecords: list(shape({ case: text, records: number })),
  },
);

const validator = once(() =>
  new Ajv2020({ strict: false, validateSchema: false, meta: false, code: { optimize: false } }).compile(REPORT),
);

export function checkReport(value: Json | undefined): Report {
  const { format, version } = asObject(value);
  if (typeof format === "number" && format > FORMAT) {
    const needed =
      typeof version === "string" && version !== VERSION
        ? `routecheck ${clip(version, 30)} or later`
        : "a later routecheck";
    throw new DataError(
      `this report is in format ${format}, and routecheck ${VERSION} reads format ${FORMAT}.`,
      `Upgrade to ${needed}.`,
    );
  }
  const validate = validator();
  if (format === FORMAT && validate(value)) return withSummary(value as unknown as Report);
  const [error] = format === FORMAT ? (validate.errors ?? []) : [];
  throw new DataError(
    `this is not a whole routecheck report (${error ? `${error.instancePath || "it"} ${error.message}` : "it has no format"}).`,
    "Write it again with routecheck run --json.",
  );
}
