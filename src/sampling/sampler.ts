import type { Agent } from "../agents/types.js";
import type { AgentInputs } from "../core/agent.js";
import { type Case, turnLimit } from "../core/case.js";
import { cached } from "../core/collections.js";
import type { Edit } from "../core/edit.js";
import { Gate } from "../core/gate.js";
import { toJson } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import { type Trace, traced } from "../core/trace.js";
import type { Judge } from "../providers/judge.js";
import type { ProviderOptions } from "../providers/transport.js";
import {
  type CaseEvidence,
  type CaseWants,
  type Comparison,
  inputsSuffice,
  type Trials,
  variantKey,
  type Want,
} from "../verdict/evidence.js";
import { type Attempts, forgiving, liveAttempts } from "./attempts.js";
import { gradeWithJudge } from "./judged.js";
import { steadied } from "./steady.js";
import { closedTrials, type GradeTrace, type Supply, supplyOf } from "./trials.js";
import { prepareVariant } from "./variant.js";

/** The model calls that a run may spend on finding causes. */
const MOST_VARIANT_CALLS = 2000;

export interface Participants {
  agents: { head: Agent; base?: Agent };
  /** A case is graded by the judge of the suite that wrote it. */
  judges: { head?: Judge; base?: Judge };
}

const keyFor = ({ testCase, writtenOn, paraphrase }: Comparison, of: string): string =>
  toJson([testCase.id, writtenOn, paraphrase, of]);

/** Gets the trials that the verdict wants. It decides nothing about them. */
export class Sampler {
  #gate: Gate;
  #supplies = new Map<string, Supply>();
  /** Agents with equal inputs read the same trials, which costs less and cannot differ by chance. */
  #byInputs = new Map<string, Attempts>();
  #lastVariantCall?: number;

  constructor(
    private readonly participants: Participants,
    private readonly options: ProviderOptions,
  ) {
    this.#gate = new Gate(options.concurrency);
  }

  /** The case's evidence with the wanted trials in it. */
  async sample(evidence: CaseEvidence, wants: CaseWants["wants"]): Promise<CaseEvidence> {
    const comparisons = evidence.comparisons.map(async (comparison, index) => {
      const own = wants.filter((want) => want.comparison === index);
      if (own.length === 0) return comparison;
      const additions = await Promise.all(own.map((want) => this.#fulfil(comparison, want)));
      return Object.assign({ ...comparison }, ...additions);
    });
    return { ...evidence, comparisons: await Promise.all(comparisons) };
  }

  async #fulfil(comparison: Comparison, want: Want): Promise<Partial<Comparison>> {
    if (want.of === "variant") {
      const trials = await this.#variant(comparison, want.undone, want.trials);
      return { variants: { ...comparison.variants, [variantKey(want.undone)]: trials } };
    }
    if (want.of === "base") return { base: await this.#base(comparison, want.trials) };
    const supply = this.#supplies.get(keyFor(comparison, "head"));
    return supply ? { head: await supply(want.trials) } : this.#begin(comparison, want.trials);
  }

  #grader({ paraphrase, writtenOn }: Comparison, testCase: Case, tools: Tool[] | undefined): GradeTrace {
    return (trace) => gradeWithJudge(trace, { testCase, paraphrase, tools }, this.participants.judges[writtenOn]);
  }

  #live(play: () => Promise<Trace>, known?: readonly Trace[]): Attempts {
    return liveAttempts(play, this.#gate, this.options.signal, known);
  }

  #shared(
    play: () => Promise<Trace>,
    { testCase }: Comparison,
    { inputs, offered, dependsOnCode }: AgentInputs,
    of: string,
  ): Attempts {
    if (!inputs) return this.#live(play);
    // Two programs that send the same request may still differ in how often they crash.
    const key = toJson([testCase.id, inputs, turnLimit(testCase), (offered || dependsOnCode) && of]);
    return cached(this.#byInputs, key, () => this.#live(play));
  }

  /** The change's first round, which stored trials may stand for, and with it the baseline's stored trials. */
  async #begin(comparison: Comparison, wanted: number): Promise<Partial<Comparison>> {
    const { testCase, paraphrase, onBaseline } = comparison;
    const prepared = await this.participants.agents.head.prepare(testCase, paraphrase);
    const grade = this.#grader(comparison, testCase, prepared.tools);
    const kept = onBaseline?.kept;
    if (kept && onBaseline.reuse && kept.inputs === prepared.inputs && inputsSuffice(prepared, onBaseline)) {
      const isToppedUp = onBaseline.reuse === "topped-up" && prepared.source.kind === "live";
      const source = isToppedUp ? prepared.source : ({ kind: "recorded", attempts: traced(kept.traces) } as const);
      const supply = supplyOf({ ...prepared, source }, (play) => this.#live(play, kept.traces), grade);
      return { isShared: true, head: await supply(wanted) };
    }

    const supply = supplyOf(prepared, (play) => this.#shared(play, comparison, prepared, "head"), grade);
    this.#supplies.set(keyFor(comparison, "head"), supply);
    const head = await supply(wanted);
    if (!kept || head.ungraded.length > 0) return { head };
    const gradeStored = this.#grader(comparison, onBaseline.testCase, onBaseline.tools);
    return { head, stored: await closedTrials({}, traced(kept.traces), gradeStored) };
  }

  async #from(key: string, wanted: number, open: () => Promise<Supply>): Promise<Trials> {
    const supply = this.#supplies.get(key) ?? (await open());
    this.#supplies.set(key, supply);
    return supply(wanted);
  }

  #base(comparison: Comparison, wanted: number): Promise<Trials> {
    return this.#from(keyFor(comparison, "base"), wanted, async () => {
      const agent = this.participants.agents.base;
      const testCase = comparison.onBaseline?.testCase;
      if (!agent || !testCase) throw new Error("Trials of the baseline were wanted, and there is none.");
      const { paraphrase, head = {} } = comparison;
      const start = {
        head: () => this.participants.agents.head.prepare(comparison.testCase, paraphrase),
        base: () => agent.prepare(testCase, paraphrase),
      };
      const prepared = await steadied(await start.base(), head, start);
      const grade = this.#grader(comparison, testCase, prepared.tools);
      return supplyOf(prepared, (play) => forgiving(this.#shared(play, comparison, prepared, "base")), grade);
    });
  }

  async #variant(comparison: Comparison, undone: readonly Edit[], wanted: number): Promise<Trials> {
    const key = variantKey(undone);
    const graded = comparison.variants?.[key]?.graded ?? [];
    const { modelCalls } = this.options.meter.usage;
    this.#lastVariantCall ??= modelCalls + MOST_VARIANT_CALLS;
    if (modelCalls + wanted - graded.length > this.#lastVariantCall) return { graded, ungraded: [], canGrow: false };
    return this.#from(keyFor(comparison, key), wanted, async () => {
      const prepared = await prepareVariant(comparison, undone, this.participants.agents);
      const grade = this.#grader(comparison, comparison.testCase, prepared.tools);
      return supplyOf(prepared, (play) => forgiving(this.#live(play)), grade);
    });
  }
}
