import type { Workspace } from "../agents/workspace.js";
import type { Baseline } from "../baseline/types.js";
import { Judge } from "../providers/judge.js";
import { gradeWithJudge } from "../sampling/judged.js";
import type { RunContext } from "./context.js";

/** Grades each case with the judge of the side that wrote it. */
export function graderFor({ suite, providers }: Workspace, baseline: Baseline | undefined): RunContext["grade"] {
  const own = suite.files.judge;
  const old = baseline?.suite.judge;
  const sharesAccess = own && own.spec.code === old?.code && own.spec.headersDigest === old?.headersDigest;
  const oldAccess =
    baseline?.judgeAccess ??
    (sharesAccess ? own.access : old?.code || old?.headersDigest ? undefined : { headers: {} });
  const judges = {
    head: own && new Judge(own.spec, own.access, providers),
    base: old && oldAccess && new Judge(old, oldAccess, providers),
  };
  return (trace, rules, asWrittenOn) => gradeWithJudge(trace, rules, judges[asWrittenOn]);
}
