import { setTimeout } from "node:timers/promises";
import type { JsonObject } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import { NoGrade, type Ungraded } from "../../core/trace.js";
import type { MockAnswer } from "../harness/session.js";
import { around, STOPPED_REPLY, type Surrounding } from "./conversation.js";
import { InterceptedRequests } from "./requests.js";
import { type Listener, offersTools, Refusal } from "./router.js";
import { refuseCodeWriter } from "./toolless.js";
import type { ModelRequest, Setting } from "./upstream.js";

const WAIT_FOR_TOOLS_MS = 200;

/** Takes an agent's request without calling a model, so it needs no key and costs nothing. */
export class Capture implements Listener {
  readonly tools = [];
  readonly over = new AbortController();
  readonly sent: InterceptedRequests;
  readonly surrounding: Surrounding;
  wasHeard = false;
  showedTools = false;
  /** Why such an agent cannot be tested at all. */
  unfit?: Ungraded;

  constructor(
    private readonly setting: Setting,
    scene: Scene,
  ) {
    this.sent = new InterceptedRequests(setting, scene);
    this.surrounding = around(scene);
  }

  #giveUp(): void {
    this.wasHeard = true;
    this.sent.codeDecides = true;
    this.over.abort();
  }

  /** The trials meet the same failure, and report it. */
  onFailure(error: unknown): void {
    if (error instanceof NoGrade && error.why.reason === "writes-code") this.unfit = error.why;
    this.#giveUp();
  }

  async mayForward(): Promise<false> {
    this.#giveUp();
    // A guardrail often runs beside the first request, which is still worth seeing.
    if (!this.sent.first) await setTimeout(WAIT_FOR_TOOLS_MS);
    return false;
  }

  onTool = (): MockAnswer => {
    this.showedTools = true;
    this.#giveUp();
    return { status: 200, body: { ok: true } };
  };

  async onModel(asked: ModelRequest): Promise<JsonObject> {
    const { sent } = this;
    if (!offersTools(asked)) {
      if (!this.showedTools) refuseCodeWriter(sent.take(asked).definition, this.setting.agent);
      await this.mayForward();
      throw new Refusal("this run only captures the agent's request.");
    }
    this.wasHeard = true;
    this.showedTools = true;
    const handoff = sent.escort.answerTo(asked);
    if (handoff) return handoff;
    const { definition } = sent.take(asked, this.surrounding);
    if (sent.codeDecides || sent.wantsTyped) this.over.abort();
    return asked.provider.api.respond(definition.model, STOPPED_REPLY, []);
  }
}
