// Finds a run's decisions, and the rules that they are held to.

import { lacksKeyFor } from "../../agents/logged.js";
import type { Agent } from "../../agents/types.js";
import type { Baseline } from "../../baseline/types.js";
import type { Definition, Rehearsed } from "../../core/agent.js";
import { unique, uniqueBy } from "../../core/collections.js";
import type { StagedDecision, Survey } from "../../core/decision.js";
import { sortKey } from "../../core/decision.js";
import type { Location } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import type { ModelCall } from "../../core/trace.js";
import type { TrafficResult } from "../../core/traffic-report.js";
import { withTexts } from "../../edits/placing/requests.js";
import { marksOfEdit } from "../../edits/placing/stretches.js";
import { learning } from "../../grade/acts/languages.js";
import { textEditsIn } from "../../patch/text-edits.js";
import { throughCodeText, unledText } from "../../report/words/gaps.js";
import type { Favour } from "../../traffic/choose.js";
import type { Pool } from "../../traffic/decisions.js";
import { wrapperIn } from "../../traffic/wrapper.js";
import type { ChosenTraffic } from "../../verdict/probes/of-decisions.js";
import type { Evidence } from "../../verdict/probes/probe.js";
import type { Sending } from "../../verdict/results/sent.js";
import type { Workspace } from "../../workspace/workspace.js";
import { diffOf } from "../changed-texts.js";
import type { FoundChange } from "./change.js";
import { findChange } from "./change.js";
import { withConsent } from "./consent.js";
import { type FoundLogs, findLogs } from "./logs.js";
import type { Greeted } from "./sides.js";
import { Sides } from "./sides.js";
import { isAllPlaced, stage, toolsNearEdits } from "./stage.js";
import { unfilledByCode, unfilledInReplay } from "./unfilled.js";

export interface OpenTraffic
  extends Omit<ChosenTraffic, "further">,
    FoundLogs,
    Pick<Pool, "giving">,
    Pick<FoundChange, "moved" | "sources" | "lists" | "lockfiles">,
    Pick<TrafficResult, "blocksOn"> {
  decisions: StagedDecision[];
  survey: Survey;
  /** The tools that only the change offers and nothing declares, and the marked writes that name no tool. */
  added: string[];
  strays: string[];
  /** Empty if no agent had to be asked. */
  greeted: Greeted;
  /** What each side's code was seen to send, where all that differs was put into the logged requests. */
  observed: Sending[];
  /** The edited holes that no decision has a value for. */
  unfilled: Location[];
  warnings: string[];
}

const isUntouched = ({ sort, base, head }: StagedDecision): boolean =>
  head.request !== undefined && !sort.isEdited && !head.edits && digest(head.request) === digest(base.request);

const loggedCallsIn = ({ opening, logged = [] }: StagedDecision): ModelCall[] => [
  ...opening.flatMap((message) => (message.role === "assistant" ? message.calls : [])),
  ...logged,
];

function favourAmong(firsts: readonly StagedDecision[], { base, head }: Greeted): Favour {
  const ofKinds = uniqueBy(firsts, ({ sort }) => sort.kind).flatMap(({ base, head }) =>
    toolsNearEdits(base.request, withTexts(head.request, head.edits)),
  );
  const untouched = firsts.filter(isUntouched).map(({ sort }) => sortKey(sort));
  return { near: [...toolsNearEdits(base, head), ...ofKinds], untouched: new Set(untouched) };
}

const told = ({ examples, ...request }: Rehearsed): Definition[] => [{ ...request, frame: { examples } }];

async function editedWords(baseline: Baseline | undefined, workspace: Workspace): Promise<RegExp | undefined> {
  const diff = baseline && (await diffOf(baseline, workspace));
  const marks = unique(textEditsIn(diff?.files ?? []).edits.flatMap(marksOfEdit));
  return marks.length > 0 ? new RegExp(marks.join("|")) : undefined;
}

export async function openTraffic(
  agent: Agent,
  baseline: Baseline | undefined,
  evidence: Evidence,
  workspace: Workspace,
): Promise<OpenTraffic> {
  const { suite } = workspace;
  const sides = new Sides(agent, baseline, evidence, workspace);
  // A suite that spells its agent out says what that agent's requests are.
  const isSpeltOut = suite.agent.kind === "model";
  if (isSpeltOut) await sides.greet();
  const found = await findLogs(baseline, workspace);
  const edited = await editedWords(baseline, workspace);
  let pool = await sides.read(found.logs, { takesRequests: isSpeltOut ? "others" : "all", edited });
  let change = await findChange(pool, sides, evidence.oldNames, workspace);
  const { observed } = change;
  let firsts = pool.firsts.map((first) => stage(first, change));
  const throughCode = observed?.flow ?? (isAllPlaced(firsts, change) ? undefined : "unplaced");
  const unfilled = throughCode ? unfilledByCode(firsts, change) : [];
  if (throughCode) {
    await sides.greet();
    pool = await sides.read(found.logs, { takesRequests: "fewest", edited });
    change = { ...change, wrapper: wrapperIn(sides.greeted.base) };
    firsts = pool.firsts.map((first) => stage(first, change));
  }

  const keyless = firsts.some(
    (first) => first.head.request && !isUntouched(first) && lacksKeyFor(first.head.request, workspace),
  );
  // A greeting shows whether the code brings a key of its own, and which of its edits hold no customer's words.
  const mayHoldCustomers = observed && firsts.some((first) => first.isPrivate && !isUntouched(first));
  if ((keyless || mayHoldCustomers) && suite.abilities.runsOwnCode) await sides.greet();
  const decisions = pool
    .choose(favourAmong(firsts, sides.greeted))
    .map((decision) => ({ ...stage(decision, change), isPrivate: decision.isPrivate || suite.minimal }));
  const survey = pool.survey(decisions.length);
  const { rules, tools } = sides.rulesFor([...firsts, ...decisions]);
  const seen = throughCode ? [] : [...(observed?.kinds.values() ?? [])];
  const unled = observed?.unseen.length ? [unledText(observed.unseen)] : [];
  return {
    ...found,
    decisions: withConsent(decisions, rules.isMarked),
    survey,
    giving: pool.giving,
    greeted: sides.greeted,
    moved: change.moved,
    sources: change.sources,
    lists: change.lists,
    lockfiles: change.lockfiles,
    observed: seen.map(({ head, base }) => ({ head: told(head), base: told(base), replayed: [], sort: "observed" })),
    unfilled: [...unfilled, ...unfilledInReplay(decisions, change)],
    warnings: throughCode ? [throughCodeText(throughCode)] : unled,
    tools,
    reading: learning(decisions.flatMap(loggedCallsIn), rules.reading),
    contracts: suite.contracts,
    isSameProgram: sides.isSameProgram,
    stakes: rules.stakes(survey),
    blocksOn: rules.blocksOn(survey),
    added: rules.added,
    strays: rules.strays(survey),
  };
}
