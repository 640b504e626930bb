import type { Subject } from "../agents/types.js";
import { type Case, toolsFor, turnLimit } from "../core/case.js";
import { cached } from "../core/collections.js";
import { renameTools } from "../core/rename.js";
import type { Status } from "../core/report.js";
import type { Tool } from "../core/tool.js";
import { type Trace, type Trial, traced, type UngradedReason } from "../core/trace.js";
import { FIRST_ROUND, rulesFor } from "../verdict/rule.js";
import { type Decision, isClean, settle } from "../verdict/sampler.js";
import { statusOf } from "../verdict/status.js";
import type { RunContext } from "./context.js";
import { storedSample } from "./stored.js";
import { forgiving, liveSequence, type Sequence, Trials } from "./trials.js";

/** One case, to be run on both sides and graded by the same rules. */
export interface Contest {
  testCase: Case;
  critical: boolean;
  /** The baseline's case of the same id, as the baseline wrote it. */
  baseCase?: Case;
  asWrittenOn: "head" | "base";
  /** The case asks what the baseline's asks. */
  isUnedited: boolean;
  /** Sides with equal inputs read the same trials, which costs less and cannot differ by chance. */
  sequences: Map<string, Sequence>;
}

export interface Outcome {
  contest: Contest;
  paraphrase: number;
  status: Status;
  decision: Decision;
  firstRound: number;
  subject: Subject;
  head: Trials;
  base?: Trials;
  baseSubject?: Subject;
  reused?: boolean;
  note?: string;
  /** Samples the baseline's first round, where the decision did not need it. */
  sampleBase?(): Promise<void>;
}

// After these the baseline will not run however long we wait.
const LASTING: UngradedReason[] = ["rejected", "crash", "hang", "unreached", "truncated", "filtered", "unrecorded"];
const KEYLESS: UngradedReason[] = ["no-key", "auth", "quota"];
const URL_FIRST_ROUND = 10;

function firstRoundOf(context: RunContext, { testCase, critical }: Contest): number {
  // A url agent's baseline can never be sampled again, so more of its trials are stored.
  const isUrl = context.suite.agent.kind === "url";
  const usual = testCase.script || testCase.invoke ? 1 : isUrl && critical ? URL_FIRST_ROUND : FIRST_ROUND;
  return context.trials ?? testCase.trials ?? usual;
}

/** The case in the baseline's words for its tools, with the baseline's own tools. */
function forBaseline(context: RunContext, { testCase }: Contest, baseCase: Case): Case {
  return { ...renameTools(testCase, context.oldNames), tools: baseCase.tools };
}

export async function runParaphrase(context: RunContext, contest: Contest, paraphrase: number): Promise<Outcome> {
  const { testCase, baseCase, critical } = contest;
  const { baseline } = context;
  const firstRound = firstRoundOf(context, contest);
  // Scripts and direct calls involve no model, so one trial says as much as many.
  const fixed = context.trials !== undefined || testCase.script !== undefined || testCase.invoke !== undefined;
  const grader =
    (graded: Case, tools: Tool[] | undefined) =>
    (trace: Trace): Promise<Trial> =>
      context.grade(trace, { testCase: graded, paraphrase, tools }, contest.asWrittenOn);
  const sequenceOf =
    ({ inputs, offered }: Subject, side: "head" | "base") =>
    (play: () => Promise<Trace>): Sequence =>
      // Two programs that send the same request may still differ in how often they crash.
      inputs
        ? cached(contest.sequences, `${inputs} ${turnLimit(testCase)} ${offered && side}`, () =>
            liveSequence(play, context),
          )
        : liveSequence(play, context);

  const subject = await context.agent.prepare(testCase, paraphrase);
  const gradeHead = grader(testCase, subject.tools);
  const known = { contest, paraphrase, firstRound, subject };
  const onBase = baseline && baseCase && forBaseline(context, contest, baseCase);
  const sample = baseline && baseCase && onBase && storedSample(baseline, baseCase, onBase, paraphrase);
  const conclude = (decision: Decision, head: Trials, base?: Trials, stored?: Trials): Outcome => {
    const status = statusOf({
      decision,
      head: head.seen,
      base: base?.seen ?? [],
      stored: base === stored ? [] : (stored?.seen ?? []),
    });
    return { ...known, decision, status, head, base };
  };

  if (sample?.inputs && sample.inputs === subject.inputs && !context.fresh) {
    const isRaised = (testCase.trials ?? 0) > Math.max(baseCase?.trials ?? 0, sample.traces.length);
    const { source } = subject;
    const trials =
      isRaised && source.kind === "live"
        ? Trials.open(liveSequence(source.play, context, sample.traces), gradeHead)
        : await Trials.closed(traced(sample.traces), gradeHead);
    await trials.fill?.(firstRound);
    return {
      ...conclude(trials.problem ? { kind: "cut-short", side: "head" } : { kind: "level" }, trials, trials),
      reused: !trials.fill,
    };
  }

  const head = await Trials.of(subject, sequenceOf(subject, "head"), gradeHead);
  await head.fill?.(firstRound);
  const plan = { firstRound, fixed, critical, rules: rulesFor(critical, context.criticalTests) };
  if (head.problem) {
    const couldBeUnchanged =
      head.problem.reason === "no-key" &&
      contest.isUnedited &&
      subject.inputs &&
      !sample?.inputs &&
      !sample?.traces[0]?.requests;
    const isUnchanged =
      couldBeUnchanged && onBase && (await baseline?.prepare(onBase, paraphrase))?.inputs === subject.inputs;
    const outcome = conclude({ kind: "cut-short", side: "head" }, head);
    return isUnchanged ? { ...outcome, status: "unchanged" } : outcome;
  }
  if (!baseline || !onBase || (testCase.invoke && !baseCase?.invoke))
    return conclude(await settle(head, undefined, plan), head);

  const stored =
    sample &&
    (await Trials.closed(traced(sample.traces), grader(onBase, toolsFor(onBase, baseline.suite.agent.tools))));
  const sampleBase = async (): Promise<{ baseSubject: Subject; base: Trials }> => {
    const baseSubject = await baseline.prepare(onBase, paraphrase);
    const base = await Trials.of(
      baseSubject,
      (play) => forgiving(sequenceOf(baseSubject, "base")(play)),
      grader(onBase, baseSubject.tools),
    );
    await base.fill?.(firstRound);
    return { baseSubject, base };
  };

  const isRecorded = baseline.suite.agent.kind === "traces";
  if (isClean(head.seen) && (stored || !(fixed || isRecorded))) {
    const outcome = conclude({ kind: "level" }, head, stored, stored);
    if (!stored) outcome.sampleBase = async () => void Object.assign(outcome, await sampleBase());
    return outcome;
  }

  const { baseSubject, base } = isRecorded && stored ? { baseSubject: undefined, base: stored } : await sampleBase();
  const { problem } = base;
  const hasStored = stored !== undefined && stored.seen.length > 0;
  if (!problem || (isRecorded && base.seen.length > 0))
    return { ...conclude(await settle(head, base, plan), head, base, stored), baseSubject };
  if (isClean(head.seen)) return conclude({ kind: "level" }, head);
  if (!LASTING.includes(problem.reason) && !(hasStored && KEYLESS.includes(problem.reason)))
    return conclude({ kind: "cut-short", side: "base" }, head, base);

  const standing = hasStored ? stored : undefined;
  const note = `The baseline cannot be sampled, so ${standing ? "its stored trials stand" : "it counts as none"}. ${problem.detail}`;
  return { ...conclude(await settle(head, standing, plan), head, standing, standing), note };
}
