import type { Access, Definition, ModelAgent, Toolset } from "../core/agent.js";
import { toolsFor } from "../core/case.js";
import { cached, remembered, withFields } from "../core/collections.js";
import { sceneInputs } from "../core/identity.js";
import { digest, toJson } from "../core/json.js";
import type { Scene } from "../core/scene.js";
import type { Tool } from "../core/tool.js";
import type { Focus, Trace } from "../core/trace.js";
import { withExamples } from "../edits/placing/examples.js";
import { withTexts } from "../edits/placing/requests.js";
import { type Prefix, prefixOf } from "../providers/prompt-cache.js";
import type { Providers } from "../providers/providers.js";
import { isSameVendor, onModel } from "../suite/override.js";
import { wireFor } from "../wire/index.js";
import { writeRequest } from "../wire/request.js";
import { Guide } from "./harness/guide.js";
import { type LoopOptions, runLoop } from "./harness/loop.js";
import { reallyRun } from "./harness/passthrough.js";
import { Session } from "./harness/session.js";
import type { WithRealTools } from "./real-tools.js";
import type { Agent, Prepared } from "./types.js";

/** A digest of all that the definition sends, and the prefix of its requests unless an agent's code built it. */
const summarise = remembered((definition: Definition): { sent: string; prefix?: Prefix } => {
  const { provider, baseUrl, headersDigest, code, frame } = definition;
  const request = writeRequest(definition, []);
  const sent = digest([code ?? provider, baseUrl, headersDigest, toJson(request)]);
  return { sent, prefix: frame ? undefined : prefixOf(wireFor(provider), request) };
});

export const requestInputs = (definition: Definition, scene: Scene): string =>
  digest([summarise(definition).sent, sceneInputs(scene)]);

export function prepareModel(
  definition: Definition,
  access: Access,
  providers: Providers,
  scene: Scene,
  real?: WithRealTools,
): Prepared {
  const running = real ? reallyRun(definition, scene) : [];
  const sent = requestInputs(definition, scene);
  const inputs = running.length > 0 ? digest([sent, running]) : sent;
  const dependsOnCode = definition.code !== undefined || running.length > 0;
  const known = { inputs, dependsOnCode, tools: definition.tools, definition };
  const why = providers.lacksKey(definition, access);
  if (why) return { ...known, source: { kind: "unavailable", why } };
  const model = providers.model(definition, access, definition.model, summarise(definition).prefix);
  const playWith = async (focus: Focus | undefined, options: LoopOptions): Promise<Trace> => {
    const guide = new Guide(focus);
    const session = new Session(scene);
    const request = withTexts(writeRequest(definition, withExamples(scene.opening, scene.edits)), scene.edits);
    const { end, reply } = await runLoop(session, guide.leading(model), request, definition.tools, options);
    session.close(end === "handed-over" ? "stopped" : end, reply);
    return guide.marked(session.trace);
  };
  const play = (focus?: Focus): Promise<Trace> =>
    real && running.length > 0
      ? real("text", (call) => playWith(focus, { real: { takes: (tool) => running.includes(tool), call } }))
      : playWith(focus, { agent: (definition.frame ?? scene.request) && definition });
  return withFields(known, { source: { kind: "live", play, isLight: running.length === 0 } });
}

/** Sends a captured request again without the agent that built it. */
export const replayCaptured = (definition: Definition, providers: Providers, scene: Scene): Prepared =>
  prepareModel(definition, providers.remembered(definition), providers, scene);

/** All that a model agent is sent for a case. As a host does, it adds an MCP server's instructions to the prompt. */
export function definerOf({ kind: _, instructions, ...spec }: ModelAgent & Toolset): (scene: Scene) => Definition {
  const byTools = remembered((_: Tool[]) => new Map<string, Definition>());
  return (scene) => {
    const tools = toolsFor(scene, spec.tools) ?? [];
    const told = scene.tools ? scene.instructions : instructions;
    const { system: own, model } = scene;
    const parts = [own?.isAdded === false ? undefined : spec.system, own?.text, told];
    const system = own || told ? parts.filter(Boolean).join("\n\n") : spec.system;
    return cached(byTools(tools), toJson([told, own, model]), () => ({
      ...(model ? onModel(spec, model) : spec),
      system,
      tools,
    }));
  };
}

/** A model with a prompt and tools, in routecheck's own loop. */
export function modelAgent(
  spec: ModelAgent & Toolset,
  access: Access,
  providers: Providers,
  real?: WithRealTools,
): Agent {
  const definitionFor = definerOf(spec);
  const vary = async (definition: Definition, scene: Scene): Promise<Prepared> =>
    prepareModel(
      definition,
      scene.model && !isSameVendor(spec, definition) ? { headers: {} } : access,
      providers,
      scene,
      real,
    );
  return { vary, prepare: (scene) => vary(definitionFor(scene), scene) };
}
