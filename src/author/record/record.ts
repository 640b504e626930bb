import { type Case, promptOf } from "../../core/case.js";
import { groupBy, uniqueBy } from "../../core/collections.js";
import { InputError } from "../../core/errors.js";
import { type JsonObject, toJson } from "../../core/json.js";
import type { RunOptions } from "../../core/options.js";
import type { Usage } from "../../core/report.js";
import { findTool } from "../../core/tool.js";
import { type Call, callsOf, type Trace } from "../../core/trace.js";
import type { SheetPrompt } from "../../logs/sheets/sheet.js";
import { ungradedText } from "../../report/words/obstacles.js";
import { quoting } from "../../report/words/quote.js";
import { readCase, surroundingsOf } from "../../suite/case.js";
import { type Workspace, withWorkspace } from "../../workspace/workspace.js";
import { trialsOf } from "../trials.js";
import { type Appended, appendCases, prepareAppend, usualFile } from "../write/append.js";
import { heardIn, mocksFrom, scrubbed, writingFor } from "../write/from-trace.js";
import { expectationFor, type Steadiness } from "./from-trials.js";

// It holds for any calls that write nothing, and so lets a trial run to its end.
const OPEN = { calls: [], order: "set" };

export interface Recorded extends Appended {
  /** One for each of `ids`. */
  cases: { steadiness: Steadiness; paths: string[][] }[];
  /** The prompts that the suite has, or that the file repeats. */
  known: number;
  withSecrets: number;
  /** The prompts that were not recorded, by the reason. */
  failures: { reason: string; prompts: string[] }[];
  unmocked: string[];
  usage: Usage;
}

export type RecordOptions = RunOptions & { to?: string; savesResults?: boolean };

/** The first answer that the real tools gave to each call. */
const realCallsIn = (traces: readonly Trace[]): Call[] =>
  uniqueBy(
    traces.flatMap(callsOf).filter(({ real }) => real),
    ({ tool, args }) => toJson([tool, args]),
  );

async function recordIn(workspace: Workspace, all: readonly SheetPrompt[], options: RecordOptions): Promise<Recorded> {
  const { suite, secrets, providers } = workspace;
  const { agent, abilities } = suite;
  if (!abilities.canRepeat || !(abilities.runsOwnCode || (abilities.canVary && agent.tools)))
    throw new InputError(
      "record needs an agent that it can run, with its tools.",
      "For recorded runs, use routecheck add --all.",
    );
  if (options.savesResults && !(agent.kind === "model" && agent.passthrough))
    throw new InputError(
      "--mocks saves what real tools return, and none is run.",
      "Name those that are safe under agent.passthrough, beside a provider.",
    );
  const known = new Set(suite.cases.flatMap(({ openings }) => openings.map(promptOf)));
  const fresh = uniqueBy(all, ({ prompt }) => prompt).filter(({ prompt }) => !known.has(prompt));
  const prompts = fresh.filter(({ prompt }) => scrubbed(prompt, secrets) === prompt);
  const file = options.to ?? usualFile(suite, "recorded.yaml");
  prepareAppend(file);
  const around = surroundingsOf(suite);
  const writing = writingFor(suite, secrets);
  const read = (prompt: string, expect: JsonObject, id = ""): Case =>
    readCase({ source: { id, prompt, expect } }, around, {});
  const seen = await trialsOf(
    prompts.map(({ prompt }, index) => read(prompt, OPEN, String(index))),
    workspace,
    options,
  );

  // A suite that starts here says what is critical, so that a reviewed case can say so without demoting the others.
  const saysCritical = suite.cases.length === 0;
  const outcomes = prompts.map(({ prompt, id, tags }, index) => {
    const { graded = [], ungraded: [why] = [], tools, offered } = seen[index] ?? {};
    const traces = graded.map(({ trace }) => trace);
    const invented = traces
      .flatMap(callsOf)
      .find(({ tool, hosted }) => agent.tools && !abilities.runsOwnCode && !hosted && !findTool(agent.tools, tool));
    if (why) return { prompt, reason: ungradedText(why, quoting(secrets)) };
    if (invented) return { prompt, reason: `The model called ${invented.tool}, which the agent does not have.` };
    const { expect, steadiness } = expectationFor(
      { prompt, traces, tools: tools ?? offered },
      (item) => read(prompt, item),
      writing,
    );
    const real = options.savesResults ? realCallsIn(traces) : [];
    const mocks = mocksFrom(real, heardIn([prompt], real), writing);
    const standing = steadiness === "steady" ? { critical: saysCritical || undefined } : { review: true };
    const paths = uniqueBy(
      traces.map((trace) => callsOf(trace).map(({ tool }) => tool)),
      (path) => path.toSorted().join(),
    );
    return { source: { id, ...standing, tags: ["recorded", ...tags], prompt, mocks, expect }, steadiness, paths };
  });
  const written = outcomes.flatMap(({ source, steadiness, paths }) => (source ? { source, steadiness, paths } : []));
  const failed = outcomes.flatMap(({ prompt, reason }) => (reason === undefined ? [] : { prompt, reason }));
  const calls = seen.flatMap((trials) => trials?.graded ?? []).flatMap(({ trace }) => callsOf(trace));
  const appended = await appendCases(
    written.map(({ source }) => source),
    file,
    workspace,
  );
  return {
    ...appended,
    cases: written.map(({ steadiness, paths }) => ({ steadiness, paths: secrets.mask(paths) })),
    known: all.length - fresh.length,
    withSecrets: fresh.length - prompts.length,
    failures: [...groupBy(failed, ({ reason }) => reason)].map(([reason, same]) => ({
      reason,
      prompts: same.map(({ prompt }) => prompt),
    })),
    unmocked: [...new Set(calls.filter(({ unmocked }) => unmocked).map(({ tool }) => secrets.text(tool)))],
    usage: providers.options.meter.usage,
  };
}

export const recordPrompts = (prompts: readonly SheetPrompt[], options: RecordOptions): Promise<Recorded> =>
  withWorkspace({ ...options, mayBeEmpty: true }, (workspace) => recordIn(workspace, prompts, options));
