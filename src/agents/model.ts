import type { Access, Definition, ModelAgent } from "../core/agent.js";
import { type Case, toolsFor } from "../core/case.js";
import { cached } from "../core/collections.js";
import { caseInputs } from "../core/identity.js";
import { digest, toJson } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import type { Providers } from "../providers/providers.js";
import { writeRequest } from "../wire/request.js";
import { runLoop } from "./harness/loop.js";
import { Session } from "./harness/session.js";
import type { Agent, Subject } from "./types.js";

// OpenAI caches no prefix under 1,024 tokens.
const CACHEABLE_CHARACTERS = 4096;

const summaries = new WeakMap<Definition, { sent: string; isCacheable: boolean }>();

function summarise(definition: Definition): { sent: string; isCacheable: boolean } {
  return cached(summaries, definition, () => {
    const { provider, baseUrl, headersDigest, code } = definition;
    const request = toJson(writeRequest(definition, []));
    const isCacheable =
      provider === "anthropic" || (code === undefined && !definition.frame && request.length >= CACHEABLE_CHARACTERS);
    return { sent: digest([code ?? provider, baseUrl, headersDigest, request]), isCacheable };
  });
}

function modelSubject(
  definition: Definition,
  access: Access,
  providers: Providers,
  testCase: Case,
  paraphrase: number,
): Subject {
  const { sent, isCacheable } = summarise(definition);
  const opening = testCase.openings[paraphrase] ?? [];
  const known = { inputs: digest([sent, caseInputs(testCase, paraphrase)]), tools: definition.tools, definition };
  const why = providers.lacksKey(definition, access);
  if (why) return { ...known, source: { kind: "unavailable", why } };
  const model = providers.model(definition, access, definition.model, isCacheable ? sent : undefined);
  const play = async (): Promise<Session["trace"]> => {
    const session = new Session(testCase, opening);
    const { tools, passthrough } = definition;
    const { end, reply } = await runLoop(session, model, writeRequest(definition, opening), tools, { passthrough });
    session.close(end === "handed-over" ? "stopped" : end, reply);
    return session.trace;
  };
  return { ...known, source: { kind: "live", play } };
}

/** Sends a captured request again without the agent that built it. */
export const replayCaptured = (
  definition: Definition,
  providers: Providers,
  testCase: Case,
  paraphrase: number,
): Subject => modelSubject(definition, providers.remembered(definition), providers, testCase, paraphrase);

/** A model with a prompt and tools, in routecheck's own loop. */
export function modelAgent(spec: ModelAgent & { tools?: Tool[] }, access: Access, providers: Providers): Agent {
  const { kind: _, ...rest } = spec;
  const definitions = new WeakMap<Tool[], Definition>();
  const replay: Agent["replay"] = (definition, testCase, paraphrase) =>
    modelSubject(definition, access, providers, testCase, paraphrase);
  return {
    replay,
    async prepare(testCase, paraphrase) {
      const tools = toolsFor(testCase, spec.tools) ?? [];
      return replay(
        cached(definitions, tools, () => ({ ...rest, tools })),
        testCase,
        paraphrase,
      );
    },
  };
}
