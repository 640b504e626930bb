import type { Prepared } from "../agents/types.js";
import type { Definition } from "../core/agent.js";
import { asksModel } from "../core/case.js";
import { draw } from "../core/chance.js";
import { cached, withFields } from "../core/collections.js";
import type { Marked } from "../core/finding.js";
import type { Focus } from "../core/trace.js";
import { traced } from "../core/trace.js";
import { Ledger } from "../ledger/ledger.js";
import type { ProviderOptions } from "../providers/transport.js";
import type { DecisionProbe, Probe, Side } from "../verdict/probes/probe.js";
import { ownerOf } from "../verdict/probes/probe.js";
import type { Trials } from "../verdict/probes/trials.js";
import type { Purpose, Want } from "../verdict/probes/wants.js";
import { variantKey } from "../verdict/probes/wants.js";
import { focusOf } from "../verdict/rules/expectation/focus.js";
import type { Agents } from "./arms.js";
import { Arms } from "./arms.js";
import type { Playing } from "./player.js";
import { Player } from "./player.js";
import { keyFor, rowFor, SCREEN, STORED, variantRow } from "./rows.js";
import { rehearseAlike, standFor } from "./same.js";
import { baseLike, scout, type Touched } from "./scout.js";
import { asFarAsPaid, closedTrials, inPairs, type Supply, type SupplyMeans, supplyOf } from "./supply.js";
import type { Graders } from "./terms.js";
import { markerFor, mayStopRun, termsOf } from "./terms.js";

/** The model calls that a run may spend on variants. */
export const MOST_VARIANT_CALLS: Record<Purpose, number> = {
  cause: 2000,
  hunks: 1000,
  fix: 1500,
  gain: 150,
  mutant: Number.POSITIVE_INFINITY,
};

export interface Participants extends Graders {
  agents: Agents;
  /** The files that the change's code has used so far and that differ on the baseline, if that can be told. */
  changedCode?(): Promise<string[] | undefined>;
  ledger?: Ledger;
  /** The kinds of request that each side sent in the ledger's past. */
  earlierRequests?: Partial<Record<Side, readonly Definition[]>>;
  /** What follows the first round is bounded by the allowance. */
  hasAllowance?: boolean;
}

/** What trials add to a probe. */
type Added = Pick<DecisionProbe, Side | "pairs" | "variants" | "isAlike"> & {
  stored?: Trials<Marked>;
  isShared?: true;
};

type Particulars = Omit<SupplyMeans, "play" | "termsOf" | "mark"> & Pick<Playing, "stopsRun">;

const focusIn = (probe: Probe): Focus | undefined => (probe.kind === "case" ? focusOf(probe) : undefined);

/** Gets the trials that the verdict wants. It decides nothing about them. */
export class Sampler {
  #ledger: Ledger;
  #player: Player;
  #arms = new Map<Probe["key"], Arms>();
  #scout?: Promise<Touched | undefined>;
  #hasOtherCode = false;
  #lastVariantCall = new Map<Purpose, number>();

  constructor(
    private readonly participants: Participants,
    readonly options: ProviderOptions,
  ) {
    this.#ledger = participants.ledger ?? new Ledger();
    this.#player = new Player(options);
  }

  /** The probe with the wanted trials in it. */
  async sample<P extends Probe>(probe: P, wants: readonly Want[]): Promise<P> {
    // A paraphrase may be in a loss and regress by itself, and then two experiments want the same variant.
    const [variant] = wants.filter(({ of }) => of === "variant").sort((a, b) => b.trials - a.trials);
    const taken = wants.filter((want) => want.of !== "variant" || want === variant);
    const added = await Promise.all(taken.map((want) => this.#fulfil(probe, want)));
    return added.reduce<object>(withFields, probe) as P;
  }

  /** Most probes are never sampled again after their screen. An arm that starts no code is soon made ready again. */
  letGo({ key, head }: Probe): void {
    if (!head?.offered && !head?.dependsOnCode) this.#arms.delete(key);
  }

  #armsOf(probe: Probe): Arms {
    return cached(
      this.#arms,
      probe.key,
      () => new Arms(probe, this.participants.agents, termsOf(probe, "head", SCREEN)(0)),
    );
  }

  async #fulfil(probe: Probe, want: Want): Promise<Added> {
    if (want.of === "variant") return this.#variant(probe, want);
    if (want.of === "rehearsal") return { isAlike: await this.#rehearse(probe) };
    if (!probe.head) return this.#begin(probe, want.trials);
    if (want.of === "head" || want.of === "base") {
      // The first trial that passes goes on to the end, and the others then follow it.
      const hasGuide = Boolean(probe.base?.graded.length) || probe.head.graded.some(({ passed }) => passed);
      const trials = want.of === "base" && !hasGuide && focusIn(probe) ? Math.min(1, want.trials) : want.trials;
      return { [want.of]: await (await this.#supplyIn(probe, want.of, SCREEN)).upTo(trials) };
    }
    const test = want.of === "pairs" ? want.test : SCREEN;
    const [head, base] = await Promise.all([this.#supplyIn(probe, "head", test), this.#supplyIn(probe, "base", test)]);
    const isHeadFirst = (pair: number): boolean => draw(this.options.seed, keyFor(probe, test), pair) < 0.5;
    const trials = await inPairs(head, base, want.trials, isHeadFirst);
    return want.of === "pairs" ? { pairs: { ...probe.pairs, [test]: trials } } : trials;
  }

  #supply(probe: Probe, side: Side, test: string, prepared: Prepared, particulars: Particulars): Supply {
    const mayNeedNoKey = this.options.callsNoModel || this.#ledger.hasPast(ownerOf(probe));
    const playing = { scene: probe.scene, focus: focusIn(probe), stopsRun: particulars.stopsRun };
    return supplyOf(mayNeedNoKey ? asFarAsPaid(prepared) : prepared, {
      play: (sourceNow, terms) => this.#player.play(sourceNow, terms, playing),
      termsOf: termsOf(probe, side, test, this.participants.hasAllowance),
      mark: markerFor(probe, side, prepared.tools, this.participants),
      ...particulars,
    });
  }

  async #supplyIn(probe: Probe, side: Side, test: string): Promise<Supply> {
    const prepared = await this.#armsOf(probe)[side]();
    return this.#supply(probe, side, test, prepared, {
      page: this.#ledger.open(rowFor(probe, prepared, side, test)),
      sofar: (test === SCREEN ? probe : probe.pairs?.[test])?.[side],
      takesShortcuts: side === "head" && test === SCREEN,
      earlierRequests: this.participants.earlierRequests?.[side],
      stopsRun: side === "head" && mayStopRun(probe),
    });
  }

  /** Its code plays a trial as it starts, unless equal inputs could mean that none is run. */
  #startHead(probe: Probe, isTouched = false): Promise<Prepared> {
    const mayBeSpared = probe.kind === "decision" || probe.onBaseline?.reuse || probe.onBaseline?.skipsIfUntouched;
    return this.#armsOf(probe).head((isTouched || !mayBeSpared) && !this.#ledger.hasPast(ownerOf(probe)));
  }

  async #scouted(probe: Probe): Promise<Touched | undefined> {
    const { onBaseline, isUnedited, scene } = probe;
    if (!onBaseline || !isUnedited || !asksModel(scene) || scene.request) return undefined;
    this.#scout ??= this.#startHead(probe).then((head) => scout(head, onBaseline, this.#armsOf(probe).base));
    return this.#scout;
  }

  /** The change's first round, which the baseline's stored trials may stand for, and else those trials beside it. */
  async #begin(probe: Probe, wanted: number): Promise<Added> {
    const { onBaseline } = probe;
    const touched = await this.#scouted(probe);
    const prepared = await this.#startHead(probe, touched !== undefined);
    const kept = onBaseline?.kept;
    const attempts = traced(kept?.traces ?? []);
    if (
      kept &&
      onBaseline.reuse &&
      (await standFor(kept, prepared, onBaseline.provenance, this.#armsOf(probe).startHead))
    ) {
      const isToppedUp = onBaseline.reuse === "topped-up" && prepared.source.kind === "live";
      const source = isToppedUp ? prepared.source : ({ kind: "recorded", attempts } as const);
      const page = this.#ledger.open(rowFor(probe, isToppedUp ? prepared : {}, "base", STORED), kept.traces);
      const supply = this.#supply(probe, "head", SCREEN, { ...prepared, tapes: kept.tapes, source }, { page });
      return { isShared: true, head: await supply.upTo(wanted) };
    }

    const head = await (await this.#supplyIn(probe, "head", SCREEN)).upTo(wanted);
    const base = baseLike(touched, head);
    if (!kept || head.ungraded.length > 0) return { head, base };
    const mark = markerFor(probe, "base", onBaseline.tools, this.participants);
    return { head, base, stored: await closedTrials({}, attempts, mark) };
  }

  async #rehearse(probe: Probe): Promise<boolean> {
    const { changedCode } = this.participants;
    // Once one probe has shown a difference, the others are not started for nothing.
    if (!changedCode || !probe.onBaseline || this.#hasOtherCode) return false;
    const arms = this.#armsOf(probe);
    const isAlike = await rehearseAlike(await arms.head(), arms.base, changedCode, probe.onBaseline.provenance);
    this.#hasOtherCode = (await changedCode())?.length !== 0;
    return isAlike;
  }

  async #variant(probe: Probe, { purpose, undone, trials: wanted }: Want & { of: "variant" }): Promise<Added> {
    const key = variantKey(purpose, undone);
    const withVariant = (trials: Trials<Marked>): Added => ({ variants: { ...probe.variants, [key]: trials } });
    const sofar = probe.variants?.[key];
    const graded = sofar?.graded ?? [];
    const { modelCalls } = this.options.meter.usage;
    const lastCall = cached(this.#lastVariantCall, purpose, () => modelCalls + MOST_VARIANT_CALLS[purpose]);
    if (modelCalls + wanted - graded.length > lastCall) return withVariant({ graded, ungraded: [], canGrow: false });
    const arms = this.#armsOf(probe);
    const prepared = await arms.headWithout(undone, probe.head);
    const page = this.#ledger.open(variantRow(probe, await arms.head(), undone, key));
    return withVariant(await this.#supply(probe, "head", key, prepared, { page, sofar }).upTo(wanted));
  }
}
