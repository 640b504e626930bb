// The two agents, as far as they have to be known to read the logs.

import { greet } from "../../agents/start.js";
import type { Agent } from "../../agents/types.js";
import type { Baseline } from "../../baseline/types.js";
import type { Definition } from "../../core/agent.js";
import { uniqueBy } from "../../core/collections.js";
import type { StagedDecision } from "../../core/decision.js";
import { digest } from "../../core/json.js";
import { inverse } from "../../core/rename.js";
import { oneTurnAfter } from "../../core/scene.js";
import type { Tool } from "../../core/tool.js";
import { findTool } from "../../core/tool.js";
import type { Message } from "../../core/trace.js";
import { underNewNames } from "../../edits/between.js";
import type { Pool, Wish } from "../../traffic/decisions.js";
import { NeedsAgent, readPool } from "../../traffic/decisions.js";
import type { LogFile } from "../../traffic/files.js";
import { TrafficRules } from "../../traffic/stakes.js";
import type { Evidence, Side } from "../../verdict/probes/probe.js";
import { SPENDING } from "../../verdict/statistics/spending.js";
import type { Workspace } from "../../workspace/workspace.js";

export type Greeted = Partial<Record<Side, Definition>>;

const MOST_MISFITS = 5;

const byName = (tools: readonly Tool[]): Tool[] => uniqueBy(tools, ({ name }) => name);

export class Sides {
  /** What each sends for a bare greeting, and so for nobody in particular. */
  greeted: Greeted = {};
  /** They are one program with the same files. */
  isSameProgram: boolean;
  #isGreeted = false;
  /** The tools that the baseline's code offers only for some prompts. Absent until it has been asked. */
  #picked?: Tool[];

  constructor(
    readonly agent: Agent,
    readonly baseline: Baseline | undefined,
    private readonly evidence: Evidence,
    private readonly workspace: Workspace,
  ) {
    const hasSameFiles = baseline?.commit !== undefined && baseline.hasSameCode;
    this.isSameProgram = hasSameFiles && digest(baseline.suite.agent) === digest(workspace.suite.agent);
  }

  async greet(): Promise<void> {
    if (this.#isGreeted) return;
    const { agent, baseline } = this;
    const head = await greet(agent);
    this.isSameProgram &&= !agent.isGivenUp?.();
    const base = baseline && !this.isSameProgram ? await greet(baseline.agent) : undefined;
    this.greeted = { head, base: base && { ...base, tools: underNewNames(base.tools, this.evidence.oldNames) } };
    this.#isGreeted = true;
  }

  /** Code may pick its tools for each request. Tells whether it offers more for these prompts than for a greeting. */
  async #findPicked(prompts: readonly Message[]): Promise<boolean> {
    const agent = this.isSameProgram ? this.agent : (this.baseline?.agent ?? this.agent);
    const scenes = prompts.slice(0, MOST_MISFITS).map((prompt) => ({ ...oneTurnAfter([prompt]), isPrivate: true }));
    const sent = await Promise.all(scenes.map((scene) => greet(agent, scene)));
    const offered = underNewNames(
      sent.flatMap((request) => request?.tools ?? []),
      this.evidence.oldNames,
    );
    this.#picked = offered.filter(({ name }) => !findTool(this.#firstTools, name));
    return this.#picked.length > 0;
  }

  /** The baseline's tools decide what fits, or removing a tool would remove its decisions too. */
  get #firstTools(): Tool[] | undefined {
    return (this.greeted.base ?? this.greeted.head)?.tools ?? this.workspace.suite.agent.tools;
  }

  /** `tools` are all that the baseline offers, in these decisions too. */
  rulesFor(staged: readonly StagedDecision[]): { rules: TrafficRules; tools?: Tool[] } {
    const { suite } = this.workspace;
    const { oldNames } = this.evidence;
    const logged = (side: Side): Tool[] => staged.flatMap((decision) => decision[side].request?.tools ?? []);
    const ours = byName([...(this.greeted.head?.tools ?? suite.agent.tools ?? []), ...logged("head")]);
    const tools = byName([
      ...(this.#firstTools ?? []),
      ...(this.#picked ?? []),
      ...underNewNames(logged("base"), oldNames),
    ]);
    const theirs = { suite: this.baseline?.suite ?? suite, tools };
    const rules = new TrafficRules({ suite, tools: ours }, theirs, inverse(oldNames));
    return { rules, tools: tools.length > 0 ? tools : this.#firstTools };
  }

  /** An agent's code is started only if some conversation has to be put to it. */
  async read(logs: readonly LogFile[], asked: Pick<Wish, "takesRequests" | "edited">): Promise<Pool> {
    const { suite } = this.workspace;
    try {
      const pool = await readPool(logs, {
        ...asked,
        ...this.rulesFor([]).rules.forReading,
        most: SPENDING[this.evidence.effort].decisions,
        hasAgent: suite.agent.kind !== "tools" && (this.#isGreeted || "later"),
      });
      const mayPick = suite.abilities.runsOwnCode && !this.#picked && pool.misfits.length > 0;
      return mayPick && (await this.#findPicked(pool.misfits)) ? await this.read(logs, asked) : pool;
    } catch (error) {
      if (!(error instanceof NeedsAgent)) throw error;
      await this.greet();
      return this.read(logs, asked);
    }
  }
}
