// For a team with no logs: the agent's own model plays customers. That is too noisy for the gate, so it runs once, by hand.

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import pMap from "p-map";
import { greet, startAgent } from "../agents/start.js";
import type { Agent } from "../agents/types.js";
import { InputError } from "../core/errors.js";
import { toJson } from "../core/json.js";
import type { RunOptions } from "../core/options.js";
import type { Usage } from "../core/report.js";
import { oneTurnAfter } from "../core/scene.js";
import { clip } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import { asUngraded, type Call, callsOf, type Message, NoGrade, type Ungraded, ungraded } from "../core/trace.js";
import { conversationOfCalls } from "../logs/turns/calls.js";
import { ungradedText } from "../report/words/obstacles.js";
import { quoting } from "../report/words/quote.js";
import { surroundingsOf } from "../suite/case.js";
import { displayPath, logsMatching, resolveFrom } from "../system/files/names.js";
import { prepareOutput, writeWhole } from "../system/files/text.js";
import { ANY_AGENT, replayable } from "../traffic/turns.js";
import { frameworkRoleOf } from "../wire/frameworks.js";
import { writeChatMessage } from "../wire/openai/chat.js";
import { learnSecrets, type Workspace, withWorkspace } from "../workspace/workspace.js";
import { type Ask, askingAgentsModel } from "./ask.js";

const USUAL = { conversations: 20, dollars: 2 };
const MOST_USER_TURNS = 5;
const END = "END";
const MANNERS = [
  "You give all details at once.",
  "You give a detail only when asked for it.",
  "You are short and impatient.",
  "You first ask what your options are.",
  "When asked to confirm, you change one detail first.",
];
const INSTRUCTIONS = `You play a customer who writes to an AI agent. Write only the customer's next message, with plausible made-up values. Never name a tool. When your wish is met or refused, answer ${END}.`;

const SPENT = ungraded("budget", `It stopped at about $${USUAL.dollars}. Give --max-cost to spend more.`);

export interface SimulateOptions extends RunOptions {
  conversations?: number;
  to?: string;
}

export interface Simulated {
  file: string;
  conversations: number;
  /** Whether the suite's `traffic` takes the file in. */
  isRead: boolean;
  hasCalls: boolean;
  unmocked: string[];
  /** Why some conversations are missing or were cut short. */
  problem?: string;
  usage: Usage;
}

interface Played {
  messages: Message[];
  calls: Call[];
  why?: Ungraded;
}

function briefing(tool: Tool, manner: string, messages: readonly Message[]): string {
  const said = messages.flatMap(({ role, text }) =>
    role === "tool" || !text ? [] : `${role === "user" ? "You" : "Agent"}: ${text}`,
  );
  const wish = `You want what this tool does: ${tool.name}. ${clip(tool.description ?? "", 400)}`;
  return [wish, manner, said.length > 0 ? `So far:\n${said.join("\n")}` : "Write your first message."].join("\n\n");
}

async function converse(
  agent: Agent,
  customer: (sofar: Message[]) => Promise<string>,
  { suite }: Workspace,
): Promise<Played> {
  const played: Played = { messages: [], calls: [] };
  try {
    for (let turn = 0; turn < MOST_USER_TURNS; turn++) {
      const text = await customer(played.messages);
      if (!text || text.includes(END)) break;
      const opening: Message[] = [...played.messages, { role: "user", text }];
      const scene = { ...oneTurnAfter(opening, suite.contracts), mocks: surroundingsOf(suite).mocks, turns: undefined };
      const { source } = await agent.prepare(scene, true);
      if (source.kind === "unavailable") throw NoGrade.of(source.why);
      if (source.kind !== "live") break;
      const trace = await source.play();
      played.calls.push(...callsOf(trace));
      const all = [...opening, ...trace.exchanges.flatMap((exchange) => conversationOfCalls(exchange).messages)];
      played.messages = replayable(all, ANY_AGENT).messages;
      if (trace.exchanges.at(-1)?.end !== "finished") break;
    }
    return played;
  } catch (error) {
    return { ...played, why: asUngraded(error) };
  }
}

async function simulateIn(
  workspace: Workspace,
  { conversations = USUAL.conversations, to, onProgress }: SimulateOptions,
): Promise<Simulated> {
  const { suite, secrets, providers } = workspace;
  const { meter, concurrency } = providers.options;
  if (!suite.abilities.canVary)
    throw new InputError(
      "simulate needs an agent whose tools are mocked.",
      "Under agent, give a provider, or a command or server without loop: agent.",
    );
  const dir = dirname(suite.file);
  const file = to ?? fileFor(dir, suite.traffic?.logs[0]);
  if (existsSync(file))
    throw new InputError(
      "this file exists, and simulate overwrites nothing.",
      "Give another with --to.",
      displayPath(file),
    );
  prepareOutput(file);
  const agent = await startAgent(suite, workspace);
  const tools = (await greet(agent))?.tools.filter((tool) => !frameworkRoleOf(tool)) ?? [];
  if (tools.length === 0)
    throw new InputError("The agent showed no tools for a customer to want.", "See routecheck lint.");
  const ask: Ask = await askingAgentsModel(agent, workspace);
  // Those that write come first, in case there are fewer conversations than tools.
  const wanted = tools.toSorted(
    (a, b) => +!suite.contracts.get(a.name)?.writes - +!suite.contracts.get(b.name)?.writes,
  );

  let done = 0;
  const playOne = async (index: number): Promise<Played> => {
    if (meter.budget === undefined && meter.known.spent >= USUAL.dollars)
      return { messages: [], calls: [], why: SPENT };
    const tool = wanted[index % wanted.length] as Tool;
    const manner = MANNERS[(index + Math.floor(index / wanted.length)) % MANNERS.length];
    const played = await converse(
      agent,
      (sofar) => ask(INSTRUCTIONS, briefing(tool, String(manner), sofar)),
      workspace,
    );
    onProgress?.({ done: ++done, total: conversations, ...meter.usage });
    return played;
  };
  const all = await pMap(Array(conversations).keys(), playOne, { concurrency });
  learnSecrets(workspace);
  const records = all.flatMap(({ messages }) =>
    messages.length > 0 ? { simulated: true, messages: messages.map(writeChatMessage) } : [],
  );
  if (records.length > 0)
    await writeWhole(
      file,
      secrets
        .mask(records)
        .map((record) => `${toJson(record)}\n`)
        .join(""),
    );
  const why = all.find((played) => played.why)?.why;
  return {
    file,
    conversations: records.length,
    isRead: logsMatching(dir, suite.traffic?.logs ?? []).includes(file),
    hasCalls: all.some(({ calls }) => calls.length > 0),
    unmocked: secrets.mask([
      ...new Set(all.flatMap(({ calls }) => calls.flatMap(({ tool, unmocked }) => (unmocked ? tool : [])))),
    ]),
    problem: why && ungradedText(why, quoting(secrets)),
    usage: meter.usage,
  };
}

/** Where the suite's first path under `traffic` would find it. */
function fileFor(dir: string, pattern = "logs"): string {
  if (/^[^*?[{]*\.jsonl$/.test(pattern)) return resolveFrom(dir, pattern);
  const folder = pattern.replace(/[^/]*([*?[{].*|\.\w+)$/, "");
  return join(resolveFrom(dir, folder), "simulated.jsonl");
}

export const simulateTraffic = (options: SimulateOptions): Promise<Simulated> =>
  withWorkspace({ ...options, mayBeEmpty: true }, (workspace) => simulateIn(workspace, options));
