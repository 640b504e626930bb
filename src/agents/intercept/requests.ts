import type { Definition, Rehearsed } from "../../core/agent.js";
import type { Edit } from "../../core/edit.js";
import { InputError } from "../../core/errors.js";
import { asObject, type JsonObject, toJson } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { handedIn } from "../../core/scene.js";
import { settled } from "../../core/volatile.js";
import { transcriptOf } from "../../edits/placing/examples.js";
import { withTexts } from "../../edits/placing/requests.js";
import { textOfItem } from "../../wire/common.js";
import { historyOf, isInstruction, isUsers, readRequest } from "../../wire/request.js";
import { isHostedMcp } from "../../wire/tools.js";
import type { Wire } from "../../wire/types.js";
import { isPassedThrough, isTypedOutput } from "../harness/passthrough.js";
import { clocked } from "./clocked.js";
import { adapt, type Surrounding } from "./conversation.js";
import { Escort } from "./escort.js";
import { withoutEdits } from "./undo.js";
import type { ModelRequest } from "./upstream.js";
import { type Setting, upstreamOf } from "./upstream.js";

/** The instructions that an agent puts around the user's first words, such as a list of skills. */
function wrappingOf(wire: Wire, request: JsonObject, prompt: string): string | undefined {
  const history = historyOf(wire, request).filter((item) => !isInstruction(item));
  const answered = history.findIndex((item) => !isUsers(item));
  const text = history
    .slice(0, answered < 0 ? undefined : answered)
    .map(textOfItem)
    .join("\n\n");
  const at = text.lastIndexOf(prompt);
  return at < 0
    ? undefined
    : [text.slice(0, at), text.slice(at + prompt.length)].filter((part) => part.trim()).join("\n\n");
}

/** The turns up to the last that is not the user's, ahead of the user's words. An example's call is written as JSON. */
function examplesOf(wire: Wire, request: JsonObject, prompt: string): string {
  const history = historyOf(wire, request).filter((item) => !isInstruction(item));
  const handedAt = history.findLastIndex((item) => isUsers(item) && textOfItem(item).includes(prompt));
  const end = history.findLastIndex((item, at) => at < handedAt && !isUsers(item)) + 1;
  return transcriptOf(
    history.slice(0, end).map((item) => {
      const { role, tool_calls: calls } = asObject(item);
      const text = textOfItem(item);
      const isWords = text !== "" && !calls && (role === "user" || role === "assistant" || role === "model");
      return isWords ? { role: isUsers(item) ? "user" : "assistant", text } : { role: "call", text: toJson(item) };
    }),
  );
}

/** The model requests of one start of the agent: what is changed in them on their way, and what they show of it. */
export class InterceptedRequests {
  /** The first that offers tools. */
  first?: Definition;
  /** It wants typed output, and will ask again for it. */
  wantsTyped = false;
  /** The first request is not all there is: a guardrail, a handoff or a second request is decided by code. */
  codeDecides = false;
  readonly all: Definition[] = [];
  /** The same requests. */
  readonly withExamples: Rehearsed[] = [];
  readonly escort: Escort;

  constructor(
    private readonly setting: Setting,
    private readonly scene: Scene,
    private readonly undone: readonly Edit[] = [],
  ) {
    this.escort = new Escort(scene, setting.agent.passthrough);
  }

  get definition(): Definition | undefined {
    return this.codeDecides ? undefined : this.first;
  }

  #noteKind(definition: Definition, asked: ModelRequest, request: JsonObject): void {
    const prompt = handedIn(this.scene);
    const { api } = asked.provider;
    const system = [definition.system, wrappingOf(api, request, prompt)].filter(Boolean).join("\n\n");
    const kind = settled({ ...definition, system, frame: undefined, passthrough: undefined }, this.setting.volatility);
    this.all.push(kind);
    this.withExamples.push({ ...kind, examples: this.scene.sideAnswers ? examplesOf(api, request, prompt) : "" });
  }

  #noteFirst(definition: Definition, isStateful: boolean): void {
    const { scene } = this;
    if (this.first) {
      this.codeDecides ||= !this.wantsTyped;
      return;
    }
    const { passthrough } = this.setting.agent;
    const handed = definition.tools.filter((tool) => isPassedThrough(tool, passthrough, scene));
    const typed = handed.filter((tool) => isTypedOutput(tool, passthrough, scene));
    const handsOver = handed.length > typed.length;
    this.first = definition;
    this.wantsTyped = typed.length > 0;
    this.codeDecides ||= handsOver || isStateful;
  }

  /** The request as it goes on to the model. One with no tools has no `surrounding`. */
  take(asked: ModelRequest, surrounding?: Surrounding): { request: JsonObject; definition: Definition } {
    const { setting, scene } = this;
    const { agent, providers, watch } = setting;
    const { api } = asked.provider;
    const own = clocked(surrounding ? this.escort.takenOutOf(asked) : asked.body, api, scene, setting);
    const adapted = surrounding ? adapt({ ...asked, body: own }, surrounding, scene) : own;
    const request = withoutEdits(adapted, this.undone, api);
    const { address, access } = upstreamOf(asked.provider, asked.incoming, surrounding ? "tools" : "turn", setting);
    const definition = { ...address, ...readRequest(api, request), passthrough: agent.passthrough };
    if (!agent.allowHostedMcp && (request.mcp_servers || definition.tools.some(isHostedMcp)))
      throw new InputError(
        "The agent offers a hosted MCP server, whose tools would really run.",
        "Set agent.allowHostedMcp: true if that is safe.",
      );
    setting.secrets.release(definition.model);
    watch.sawRequest(definition);
    this.#noteKind(definition, asked, own);
    if (surrounding) {
      providers.remember(address, access);
      this.#noteFirst(definition, api.isStateful?.(request) === true);
    } else this.codeDecides = true;
    return { request: withTexts(request, scene.edits), definition };
  }
}
