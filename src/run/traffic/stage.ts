// What each side is given for a decision: the log as the baseline would have it, and the same with the change's edits.

import type { AgentSpec, Definition, ModelSettings } from "../../core/agent.js";
import { cached, remembered } from "../../core/collections.js";
import type { Decision, LoggedRequest, StagedDecision } from "../../core/decision.js";
import type { Edit, TextEdit } from "../../core/edit.js";
import { applyEdit } from "../../core/edit.js";
import { omit, toJson } from "../../core/json.js";
import type { Names } from "../../core/rename.js";
import { inverse, renameInMessages } from "../../core/rename.js";
import type { Env } from "../../core/secrets.js";
import type { Tool } from "../../core/tool.js";
import { findTool } from "../../core/tool.js";
import { editsBetween, underNewNames } from "../../edits/between.js";
import { withExamples, withTodaysExamples } from "../../edits/placing/examples.js";
import { placedIn, stretchesSeenIn } from "../../edits/placing/requests.js";
import { successorOf } from "../../patch/model-swap.js";
import type { EditedList } from "../../patch/tool-lists.js";
import { editsOfLists } from "../../patch/tool-lists.js";
import { editedParams } from "../../patch/values.js";
import type { FileVersions } from "../../patch/versions.js";
import { settingsFor } from "../../traffic/address.js";
import { openingOf } from "../../traffic/decisions.js";
import type { Wrapper } from "../../traffic/wrapper.js";
import { withoutWrapper } from "../../traffic/wrapper.js";
import type { Side } from "../../verdict/probes/probe.js";
import { isHostedMcp } from "../../wire/tools.js";
import type { History } from "./history.js";
import { marksOfRequest } from "./history.js";
import type { Observed, SentByBoth } from "./observe.js";
import { type SeenEdits, seenEditsBeyond } from "./seen-edits.js";

/** The change, as far as it is known before any trial. */
export interface Change {
  /** From the diff. */
  read: TextEdit[];
  lists: EditedList[];
  /** The edited files, those with texts of logged requests, and those that still have an edited model or value. */
  files: FileVersions[];
  history: History;
  observed?: Observed;
  /** What the baseline's code puts around a user's words. */
  wrapper?: Wrapper;
  agents: Record<Side, AgentSpec>;
  oldNames: Names;
  /** The baseline's names, by those that tools had before it renamed them. */
  renamedEarlier: Names;
  env: Env;
}

type Staged = Pick<StagedDecision, Side> & { isPlaced: boolean };

/** What a real tool of a hosted server would do is no business of a replay's. */
const harmless = (tools: readonly Tool[] = []): Tool[] => tools.filter((tool) => !isHostedMcp(tool));

function settingsOf({ provider, baseUrl, apiKeyEnv, headersDigest, code, model, params }: Definition): ModelSettings {
  const address = { provider, baseUrl, apiKeyEnv, headersDigest, code };
  return { ...address, model, params: omit(params, ["stream", "stream_options", "mcp_servers"]) };
}

/** The logged tools as the baseline's code has them now. One that only this customer was offered stays. */
function toolsOnBaseline(logged: readonly Tool[], { base }: SentByBoth): Tool[] {
  const added = base.tools.filter(({ name }) => !findTool(logged, name));
  return [...logged.map((tool) => findTool(base.tools, tool.name) ?? tool), ...added];
}

/** A log in a vendor's own format cannot be renamed, so it is then written anew. */
function withTodaysNames(request: LoggedRequest, names: Names): LoggedRequest {
  const { tools, messages } = request;
  const own = new Map([...names].filter(([was, name]) => findTool(tools, was) && !findTool(tools, name)));
  if (!tools || own.size === 0) return request;
  return {
    ...request,
    frame: undefined,
    tools: underNewNames(tools, inverse(own)),
    messages: renameInMessages(messages, own),
  };
}

type Settings = Pick<Definition, "model" | "params">;

const knownSettings = remembered((_: FileVersions[]) => new Map<string, Settings>());

/** The logged model and parameters for the baseline, and for the change those that its files now give. */
function settingsByDiff(
  { sort, agent }: Decision,
  request: LoggedRequest,
  { files, agents, env }: Change,
): Record<Side, ModelSettings> {
  const { model = "", params, system } = request;
  const sender = { agent: request.agent ?? agent, system, marks: marksOfRequest(request) };
  const edited = cached(knownSettings(files), toJson([sort.kind, sender.marks, model, params]), () => ({
    model: successorOf(model, sender, files) ?? model,
    params: editedParams(request, sender, files),
  }));
  return {
    base: settingsFor(request, model, agents.base, env),
    head: settingsFor({ ...request, params: edited.params }, edited.model, agents.head, env),
  };
}

function stageRequest(decision: Decision, logged: LoggedRequest, change: Change): Staged {
  const { read, history, oldNames } = change;
  const request = withTodaysNames(history.update(logged), change.renamedEarlier);
  const { system } = request;
  const sent = change.observed?.kinds.get(String(decision.sort.kind));
  const settings = sent
    ? { base: settingsOf(sent.base), head: settingsOf(sent.head) }
    : settingsByDiff(decision, request, change);
  // In another format than the logged one, both sides are given the conversation alike.
  const isAsLogged = Object.values(settings).every(({ provider }) => provider === request.provider);
  const renamed = underNewNames(request.tools ?? [], oldNames);
  const tools = harmless(sent ? toolsOnBaseline(renamed, sent) : renamed);
  const { ofTools, texts, examples, ofDiff }: SeenEdits = sent
    ? seenEditsBeyond(read)(sent)
    : { ofTools: editsOfLists(change.lists, tools), texts: [], examples: [], ofDiff: read };
  const frame = isAsLogged && oldNames.size + examples.length === 0 ? request.frame : undefined;
  const base: Definition = { ...settings.base, system, frame, tools, passthrough: [] };
  const isNews = (edit: Edit): boolean => edit.part !== "added" || !findTool(tools, edit.tool);
  const head = ofTools.filter(isNews).reduce(applyEdit, { ...base, ...settings.head });

  const asLogged = renameInMessages(openingOf(request), inverse(oldNames));
  const opening = examples.reduce((turns, { before }) => withTodaysExamples(turns, before), asLogged);
  const told = frame ? base : [base, opening];
  const edits = [...placedIn(told, ofDiff), ...placedIn(told, texts), ...examples];
  const hasExamples = examples.length === 0 || withExamples(opening, examples) !== opening;
  return {
    base: { opening, request: { ...base, tools: underNewNames(tools, inverse(oldNames)) } },
    head: { opening, request: { ...head, tools: harmless(head.tools) }, edits: edits.length > 0 ? edits : undefined },
    isPlaced: hasExamples && placedIn(told, texts, "every").length === texts.length,
  };
}

/** The agent brings its own prompt and tools, so only the conversation is edited here. */
function stageConversation({ opening: logged, handoffs }: Decision, { read, history, wrapper }: Change): Staged {
  const { opening, promptAt } = withoutWrapper(history.updateMessages(logged), wrapper);
  const base = { opening, promptAt, handoffs: handoffs.length > 0 ? handoffs : undefined };
  const edits = placedIn(opening, read);
  return { base, head: { ...base, edits: edits.length > 0 ? edits : undefined }, isPlaced: true };
}

/** `isPlaced` is false if the change's code was seen to make an edit for which this request has no place. */
export const stage = (decision: Decision, change: Change): StagedDecision & Staged => ({
  ...decision,
  ...(decision.request ? stageRequest(decision, decision.request, change) : stageConversation(decision, change)),
});

/**
 * Whether the logged requests have a place for all that the change's code was seen to send otherwise. Older logs may
 * lack a text that is edited. One in a branch of a template need only be in some requests of its kind.
 */
export function isAllPlaced(firsts: readonly (StagedDecision & Staged)[], { observed, read }: Change): boolean {
  const fitsLogs = ([kind, sent]: [string, SentByBoth]): boolean => {
    const { ofDiff } = seenEditsBeyond(read)(sent);
    const logged = firsts.filter(({ sort }) => sort.kind === kind).map(({ base }) => [base.request, base.opening]);
    const { placed } = stretchesSeenIn(logged, ofDiff);
    return [...stretchesSeenIn([sent.base.system], ofDiff).placed].every((stretch) => placed.has(stretch));
  };
  return !observed || (firsts.every(({ isPlaced }) => isPlaced) && [...observed.kinds].every(fitsLogs));
}

/** Those that are edited, and those that an edited line of the prompt names. */
export function toolsNearEdits(base: Definition | undefined, head: Definition | undefined): string[] {
  if (!head || !base) return [];
  return editsBetween(base, head).flatMap((edit) => {
    if ("tool" in edit) return edit.tool;
    if (edit.part !== "system") return [];
    const before = (base.system ?? "").split("\n");
    const after = (head.system ?? "").split("\n");
    const changed = [...before, ...after].filter((line) => before.includes(line) !== after.includes(line)).join();
    return base.tools.map(({ name }) => name).filter((name) => changed.includes(name));
  });
}
