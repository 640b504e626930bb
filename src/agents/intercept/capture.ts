import { setTimeout } from "node:timers/promises";
import type { Definition } from "../../core/agent.js";
import type { Case } from "../../core/case.js";
import type { JsonObject } from "../../core/json.js";
import { readRequest } from "../../wire/request.js";
import { isPassedThrough, isTypedOutput } from "../harness/passthrough.js";
import type { MockAnswer } from "../harness/session.js";
import { adapt, around, STOPPED_REPLY } from "./conversation.js";
import type { Listener, ModelRequest } from "./router.js";
import { type Incoming, refuse } from "./server.js";
import { type Setting, upstreamOf } from "./upstream.js";

const WAIT_FOR_TOOLS_MS = 200;

/** Takes an agent's request without calling a model, so it needs no key and costs nothing. */
export class Capture implements Listener {
  readonly tools = [];
  readonly over = new AbortController();

  wasHeard = false;
  showedTools = false;
  #definition?: Definition;
  #codeDecides = false;

  constructor(
    private readonly setting: Setting,
    private readonly testCase: Case,
    private readonly paraphrase: number,
  ) {}

  /** Undefined if the first request is not all there is: a guardrail, a handoff or a second step is decided by code. */
  get definition(): Definition | undefined {
    return this.#codeDecides ? undefined : this.#definition;
  }

  get offered(): Definition["tools"] | undefined {
    return this.#definition?.tools;
  }

  #giveUp(): void {
    this.wasHeard = true;
    this.#codeDecides = true;
    this.over.abort();
  }

  takesToolless = (): boolean => false;

  /** The trials meet the same failure, and report it. */
  onFailure(): void {
    this.#giveUp();
  }

  async onOther({ response }: Incoming): Promise<void> {
    this.#giveUp();
    // A guardrail often runs beside the first request, which is still worth seeing.
    if (!this.#definition) await setTimeout(WAIT_FOR_TOOLS_MS);
    refuse(response, 400, "this run only captures the agent's request.");
  }

  onTool = (): MockAnswer => {
    this.showedTools = true;
    this.#giveUp();
    return { status: 200, body: { ok: true } };
  };

  async onModel(asked: ModelRequest): Promise<JsonObject> {
    const { agent, providers, watch } = this.setting;
    const { testCase } = this;
    const { api } = asked.provider;
    this.wasHeard = true;
    this.showedTools = true;
    const request = adapt(
      asked,
      around(testCase.openings[this.paraphrase] ?? []),
      testCase.without,
      agent.allowHostedMcp === true,
    );
    const { address, access } = upstreamOf(asked.provider, asked.incoming.headers, this.setting);
    providers.remember(address, access);
    const definition = { ...address, ...readRequest(api, request), passthrough: agent.passthrough };
    watch.sawRequest(definition);
    const names = definition.tools.map(({ name }) => name);
    const isTyped = (name: string): boolean => isTypedOutput(name, testCase);
    const handsOver = names.some((name) => isPassedThrough(name, agent.passthrough, testCase) && !isTyped(name));
    const isSecondStep = this.#definition !== undefined && !this.over.signal.aborted;
    const leadsToMore = this.#definition === undefined && (handsOver || api.isStateful?.(request));
    if (isSecondStep || leadsToMore) this.#giveUp();
    this.#definition ??= definition;
    // An agent that wants typed output will ask again for it, which says nothing new.
    if (names.some(isTyped)) this.over.abort();
    return api.respond(definition.model, STOPPED_REPLY, []);
  }
}
