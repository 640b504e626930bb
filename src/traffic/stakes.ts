// Which moves are serious. A change can make more of them so, and never fewer.

import { distance } from "fastest-levenshtein";
import { type AgentSpec, isListed, letsRun } from "../core/agent.js";
import { type Contracts, isAmong } from "../core/case.js";
import { cached, unique, uniqueBy } from "../core/collections.js";
import type { Stakes, Survey } from "../core/decision.js";
import { asList, digest } from "../core/json.js";
import type { Reading } from "../core/reading.js";
import type { Names } from "../core/rename.js";
import { renameInExpectation } from "../core/rename.js";
import type { Suite } from "../core/suite.js";
import { findTool, type Tool, writesByAnnotations } from "../core/tool.js";
import type { TrafficResult } from "../core/traffic-report.js";
import { frameworkRoleOf, isHandoff } from "../wire/frameworks.js";
import type { Wish } from "./decisions.js";
import type { Fit } from "./turns.js";
import { namesInLogs } from "./turns.js";

/** One side's suite, with the tools that its agent offers, under the change's names. */
export interface SuiteWithTools {
  suite: Suite;
  tools: readonly Tool[];
}

const namesOf = (tools: readonly Tool[]): string[] => tools.map(({ name }) => name);

const declaredIn = (contracts: Contracts, writes: boolean): string[] =>
  [...contracts].flatMap(([tool, contract]) => (contract.writes === writes ? tool : []));

const passthroughOf = (agent: AgentSpec): string[] | undefined => ("passthrough" in agent ? agent.passthrough : []);

/** These are asked of every call in the logs. */
function onceForEach(test: (tool: string) => boolean): (tool: string) => boolean {
  const known = new Map<string, boolean>();
  return (tool) => cached(known, tool, () => test(tool));
}

export class TrafficRules {
  /** What either suite or a tool's own annotations call a write. A name may lack the prefix of a host. */
  readonly marked: string[];
  /** The tools that only the change offers, and that nothing declares. */
  readonly added: string[];
  /** The tools whose calls are no part of a move. */
  readonly ignored: string[];
  /** What the suite whose traffic counts has marked. */
  readonly #binding: string[];
  readonly #declaredReads: string[];
  readonly #excused: string[];
  /** How calls are read, before the logs have shown anything. */
  readonly reading: Reading;

  /** Where the baseline has no traffic of its own, its suite binds nothing, and only its tools count. */
  constructor(
    private readonly head: SuiteWithTools,
    private readonly base: SuiteWithTools,
    newNames: Names,
  ) {
    const renamed = (tools: string[]): string[] => tools.map((tool) => newNames.get(tool) ?? tool);
    const binding = base.suite.traffic ? base.suite : head.suite;
    const annotated = namesOf([...base.tools, ...head.tools].filter(writesByAnnotations));
    const ignoredBy = ({ shared }: Suite): string[] => asList(shared.ignore ?? []).map(String);
    this.#binding = renamed(declaredIn(binding.contracts, true));
    const contracted = [...renamed(declaredIn(base.suite.contracts, true)), ...declaredIn(head.suite.contracts, true)];
    const excused = renamed(declaredIn(binding.contracts, false));
    this.marked = unique([...contracted, ...annotated.filter((tool) => !excused.includes(tool))]);

    this.#excused = [...excused, ...namesOf(base.tools.filter((tool) => writesByAnnotations(tool) === false))];
    this.reading = {
      tools: [...base.tools, ...head.tools],
      contracts: new Map([
        ...[...head.suite.contracts].filter(([tool]) => !findTool(base.tools, tool)),
        ...[...binding.contracts].map(([tool, contract]) => [newNames.get(tool) ?? tool, contract] as const),
      ]),
      never: uniqueBy(
        [...base.suite.never.map((rule) => renameInExpectation(rule, newNames)), ...head.suite.never],
        digest,
      ),
    };

    const isNew = (tool: string): boolean => !findTool(base.tools, tool) && !this.isMarked(tool);
    const readOnly = namesOf(head.tools.filter((tool) => writesByAnnotations(tool) === false));
    const named = namesOf(head.tools).filter((tool) => ignoredBy(head.suite).includes(tool));
    const freshReads = unique([...declaredIn(head.suite.contracts, false), ...readOnly, ...named]).filter(isNew);
    this.#declaredReads = [...excused, ...freshReads];
    this.added = namesOf(head.tools).filter((tool) => isNew(tool) && !this.#declaredReads.includes(tool));

    // Before the logs are read, the tools of their requests are not known.
    const candidates = base.tools.length > 0 ? namesOf(base.tools) : ignoredBy(head.suite);
    const ignoredByBoth = candidates.filter((tool) => isAmong(renamed(ignoredBy(binding)), tool));
    // To get past a call it must be answered, and traffic runs no tool.
    const mayRun = (tool: string): boolean => [head, base].some(({ suite }) => letsRun(suite.agent, tool));
    this.ignored = [...ignoredByBoth, ...freshReads].filter(
      (tool) => isAmong(ignoredBy(head.suite), tool) && !this.isMarked(tool) && !this.isHandoff(tool) && !mayRun(tool),
    );
  }

  isMarked = onceForEach((tool) => isAmong(this.marked, tool));

  isHandoff = onceForEach((tool) => isHandoff(tool, findTool(this.base.tools, tool)));

  /** Only a call that the suite lets through reaches the agent's code, and only a handoff is given to it. */
  handoffOf: Fit["handoffOf"] = (tool) => {
    if (!this.isHandoff(tool)) return undefined;
    const { agent, abilities } = this.base.suite;
    const offered = findTool(this.base.tools, tool);
    const isFrameworks = offered !== undefined && frameworkRoleOf(offered) === "handoff";
    const passthrough = passthroughOf(agent);
    // One that the first agent lacks is a later agent's, and is looked at when that offers it.
    const mayPass = passthrough?.length !== 0 && (isFrameworks || (!offered && this.base.tools.length > 0));
    if (abilities.runsOwnCode && !this.isMarked(tool) && (mayPass || isListed(tool, passthrough))) return "follows";
    return isFrameworks ? "ends" : "may-end";
  };

  /** A handoff that the team wrote has any name, but must be listed to get through to the agent. */
  mayHandOver = (tool: string): boolean => this.isHandoff(tool) || isListed(tool, passthroughOf(this.base.suite.agent));

  /** What reading the logs has to know of these rules. */
  get forReading(): Omit<Wish, "most" | "takesRequests" | "hasAgent"> {
    const { handoffOf, mayHandOver, ignored, isMarked, reading } = this;
    const tools = this.base.tools.length > 0 ? this.base.tools : undefined;
    const isWrite = (tool: string): boolean => this.marked.length === 0 || isMarked(tool);
    const names = namesInLogs(this.head.suite.contracts, tools);
    return { tools, names, handoffOf, mayHandOver, ignored, isMarked, isWrite, reading };
  }

  /** The marked writes that name no tool of either side, of a case or of the logs. */
  strays({ called, lost, wrapped }: Survey): string[] {
    const ofCases = this.base.suite.cases.flatMap(({ tools = [] }) => namesOf(tools));
    const known = unique([
      ...namesOf(this.base.tools),
      ...namesOf(this.head.tools),
      ...ofCases,
      ...called,
      ...lost.keys(),
    ]);
    const unknown = this.#binding.filter((name) => !known.some((tool) => isAmong([name], tool)));
    // Behind a wrapper there may be any tool, so there only a near miss is taken for a slip.
    return wrapped.size > 0 ? unknown.filter((name) => known.some((tool) => distance(name, tool) <= 2)) : unknown;
  }

  blocksOn(survey: Survey): TrafficResult["blocksOn"] {
    if ([this.head, this.base].some(({ suite }) => suite.traffic?.blocks === "any")) return "any";
    const strays = this.strays(survey);
    // A write that is misspelt would count as a read. One that is only behind a handoff is guarded by that.
    const hasHandoffs = namesOf(this.base.tools).some(this.mayHandOver);
    const isTrusted = hasHandoffs ? strays.length < this.#binding.length : strays.length === 0;
    return this.#binding.length > 0 && isTrusted ? "writes" : "unnamed";
  }

  /** A handoff is as serious as the writes behind it, and where the logs do not show those, it may have any. */
  #leadsToWrite(tool: string, survey: Survey): boolean {
    const behind = survey.behind.get(tool);
    const writes = [...(behind ?? [])].filter(this.isMarked);
    if (!this.isHandoff(tool))
      return writes.some((write) => survey.handoffs.has(tool) || !findTool(this.base.tools, write));
    const isUnknown = behind === undefined || this.strays(survey).length > 0;
    return writes.length > 0 || (isUnknown && !this.#declaredReads.includes(tool));
  }

  stakes(survey: Survey): Stakes {
    const offered = namesOf(this.base.tools);
    const leading = offered.filter(
      (tool) => (this.mayHandOver(tool) || survey.handoffs.has(tool)) && this.#leadsToWrite(tool, survey),
    );
    const writes = [...this.marked, ...leading];
    const blocksOn = this.blocksOn(survey);
    // A model may have made a tool up, and been told so.
    const isBehindHandoff = (tool: string): boolean =>
      [...survey.behind].some(([handoff, later]) => this.handoffOf(handoff) === "follows" && later.has(tool));
    const real = [...survey.called].filter((tool) =>
      survey.wrapped.has(tool)
        ? this.isMarked(tool)
        : offered.length === 0 || offered.includes(tool) || isBehindHandoff(tool),
    );
    const logged = unique([...real, ...survey.lost.keys()]);
    const mayWrite = (tool: string): boolean =>
      blocksOn === "unnamed" && !this.ignored.includes(tool) && !this.#declaredReads.includes(tool);
    return {
      writes,
      reads: unique([...offered, ...this.#declaredReads]).filter((tool) => !isAmong(writes, tool)),
      toReach: logged.filter((tool) => this.isMarked(tool) || mayWrite(tool)),
      excused: this.#excused,
      blocksOn,
    };
  }
}
