import type { Agent, Prepared } from "../agents/types.js";
import { CANNOT_VARY } from "../agents/types.js";
import type { Edit } from "../core/edit.js";
import { applyEdit, reverseEdit } from "../core/edit.js";
import type { Marked } from "../core/finding.js";
import { sceneWithout } from "../edits/results.js";
import type { Terms } from "../providers/terms.js";
import { onTerms } from "../providers/terms.js";
import { needsCode } from "../verdict/causes/differences.js";
import type { Probe } from "../verdict/probes/probe.js";
import type { Trials } from "../verdict/probes/trials.js";
import { baseWithoutChance } from "./by-chance.js";

export interface Agents {
  head: Agent;
  base?: Agent;
}

/** The two arms of one probe: each side's agent, made ready for the scene once. */
export class Arms {
  #head?: Promise<Prepared>;
  #base?: Promise<Prepared>;

  /** `terms` are those of the change's first trial, which its code may play while it is prepared. */
  constructor(
    private readonly probe: Probe,
    private readonly agents: Agents,
    private readonly terms: Terms,
  ) {}

  /** A further start shows what differs by chance. */
  startHead = (willPlay = false): Promise<Prepared> => this.agents.head.prepare(this.probe.scene, willPlay);

  #startBase = (): Promise<Prepared> => {
    const { onBaseline } = this.probe;
    if (!this.agents.base || !onBaseline) throw new Error("Trials of the baseline were wanted, and there is none.");
    return this.agents.base.prepare(onBaseline.scene);
  };

  head(willPlay = false): Promise<Prepared> {
    this.#head ??= onTerms(this.terms, () => this.startHead(willPlay));
    return this.#head;
  }

  base = (): Promise<Prepared> => {
    const again = { head: this.startHead, base: this.#startBase };
    this.#base ??= this.#startBase().then(async (base) => baseWithoutChance(base, await this.head(), again));
    return this.#base;
  };

  /** The change with some of its edits undone. `sent` tells what it has been seen to send. */
  async headWithout(undone: readonly Edit[], sent: Trials<Marked> | undefined): Promise<Prepared> {
    const { agents } = this;
    const scene = sceneWithout(this.probe.scene, undone);
    if (!sent?.definition || needsCode(sent) || undone.some((edit) => edit.kind))
      return (await agents.head.undo?.(undone, scene)) ?? CANNOT_VARY;
    const definition = undone.map(reverseEdit).reduce(applyEdit, sent.definition);
    // The baseline's model is reached with its own key, headers and module. A captured request's are remembered.
    const isBaseModel = !definition.frame && undone.some((edit) => edit.part === "model");
    const agent = isBaseModel ? agents.base : agents.head;
    return (await agent?.vary?.(definition, scene)) ?? CANNOT_VARY;
  }
}
