// A schema that hosts refuse needs no trial to be known.

import type { Baseline } from "../../baseline/types.js";
import { groupBy, uniqueBy } from "../../core/collections.js";
import { SCHEMA_ID } from "../../core/group.js";
import type { Names } from "../../core/rename.js";
import type { CaseResult } from "../../core/report.js";
import type { LoadedSuite, Suite } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { perDimension } from "../../core/trace.js";
import { type RefusedSchema, refusalsOf, refusalText } from "../../lint/hosts.js";
import { locate } from "../../system/files/locate.js";

const toolsOf = ({ agent, cases }: Suite): Tool[] =>
  uniqueBy(
    [...new Set([agent.tools, ...cases.map(({ tools }) => tools)])].flatMap((tools) => tools ?? []),
    ({ name }) => name,
  );

function blockFor(tool: string, refusals: readonly RefusedSchema[], { files }: LoadedSuite): CaseResult {
  const where = files.places.get(`tools.${tool}.schema`);
  const dimensions = perDimension((dimension) => (dimension === "structure" ? "fail" : "skip"));
  return {
    id: SCHEMA_ID + tool,
    critical: true,
    status: "regressed",
    blocks: true,
    head: { trials: 0, passed: 0 },
    base: null,
    dimensions,
    findings: refusals.map((refusal) => ({
      dimension: "structure",
      code: "refused-schema",
      message: refusalText(refusal),
      tool,
    })),
    causes: [],
    notes: [],
    tags: [],
    prompt: "",
    location: where && locate(where),
    sides: { head: { mostly: dimensions, failsMost: false } },
    samples: [],
    history: [],
  };
}

/** One that the change brings in blocks. With no baseline to tell, it is a warning. */
export function checkSchemas(
  suite: LoadedSuite,
  baseline: Baseline | undefined,
  oldNames: Names,
): { blocks: CaseResult[]; warnings: string[] } {
  const before = baseline ? toolsOf(baseline.suite) : [];
  const known = refusalsOf(before);
  const isNew = ({ tool, problem }: RefusedSchema): boolean =>
    before.length > 0 && !known.some((old) => old.tool === (oldNames.get(tool) ?? tool) && old.problem === problem);
  const refusals = refusalsOf(toolsOf(suite));
  return {
    blocks: [...groupBy(refusals.filter(isNew), ({ tool }) => tool)].map(([tool, own]) => blockFor(tool, own, suite)),
    warnings: before.length > 0 ? [] : refusals.map(refusalText),
  };
}
