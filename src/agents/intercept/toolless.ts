import type { CodeAgent, Definition } from "../../core/agent.js";
import { isListed } from "../../core/agent.js";
import type { JsonObject } from "../../core/json.js";
import type { Scene } from "../../core/scene.js";
import type { ModelCall } from "../../core/trace.js";
import { asUngraded, NoGrade, type UngradedReason } from "../../core/trace.js";
import { callsToCarryOut, readAnswer } from "../../grade/acts/answer.js";
import { isCallAsText } from "../../grade/call-as-text.js";
import { RejectedTool } from "../../providers/connection.js";
import type { Model } from "../../providers/providers.js";
import { refuseUnknown, textOfItem } from "../../wire/common.js";
import { historyOf, readRequest } from "../../wire/request.js";
import { passthroughLine } from "../harness/passthrough.js";
import { Refusal } from "./router.js";

const MAY_GET_PAST: UngradedReason[] = ["rejected", "filtered", "truncated", "auth"];

/** Frameworks whose model acts by writing code give it the tools as functions in the prompt, and say how to mark code. */
export function refuseCodeWriter({ system = "" }: Definition, { loop }: CodeAgent): void {
  const asksForCode =
    /<code>|```(py|js|ts|javascript|typescript|tool_code)/.test(system) && /\b(def|function) \w+\(/.test(system);
  if (asksForCode && loop === "harness")
    throw new NoGrade(
      "writes-code",
      "The agent has its model act by writing code, and lists no tools in its request. routecheck sees only tool calls, so it cannot test this agent, and let no code run.",
      { remedy: "Use the framework's tool-calling agent, such as smolagents' ToolCallingAgent." },
    );
}

/** An answer is held if it has actions, unless the suite lets all of them run. */
export type ToollessAnswer = { answered: ModelCall[] } & (
  | { kind: "given"; response: JsonObject }
  | { kind: "held"; actions: ModelCall[] }
);

/**
 * Answers a request that lists no tools, such as a guardrail's. The provider may hold tools of its own for it, so the
 * answer is read like any other. `onTrouble` hears of a failure that the agent may well get past.
 */
export async function answerToolless(
  model: Model,
  request: JsonObject,
  { loop, passthrough }: CodeAgent,
  onTrouble: (trouble: NoGrade | undefined) => void = () => {},
): Promise<ToollessAnswer> {
  const { turn, response } = await model.ask(request).catch((error) => {
    const why = error instanceof RejectedTool ? error.why : asUngraded(error);
    if (!MAY_GET_PAST.includes(why.reason)) throw error;
    onTrouble(NoGrade.of(why));
    throw new Refusal(why.detail);
  });
  onTrouble(undefined);
  const call = turn.calls.find(({ hosted }) => !hosted);
  if (call || turn.search)
    throw new NoGrade(
      "unknown",
      "The model called a tool in answer to a request that lists none, so the agent was not given the call.",
      {
        quote: call?.tool,
        remedy: "Send the tools with the request, not in a prompt that the provider keeps.",
      },
    );
  refuseUnknown(turn);
  const asked = historyOf(model.wire, request).map(textOfItem).join("\n");
  const answered = readAnswer({ ...readRequest(model.wire, request), asked }, turn.text);
  if (loop === "harness" && answered.length === 0 && isCallAsText(turn.text, []))
    throw new NoGrade("unknown", "The model wrote a call as text, which the agent may run, so it was not given that.", {
      remedy: "Send the tools in the request's own list.",
    });
  const actions = callsToCarryOut(answered);
  const mayRun = loop === "agent" || actions.every(({ tool }) => isListed(tool, passthrough));
  return mayRun ? { kind: "given", answered, response } : { kind: "held", answered, actions };
}

/** Only the agent's code knows in what words an action's result is told, or the conversation so far. */
export function cannotGoOn([first]: readonly ModelCall[], { passthrough }: CodeAgent, scene: Scene): NoGrade {
  const remedy = scene.isOneMove
    ? "Log whole requests, as routecheck capture does."
    : `Give the case one prompt and turns: 1, or add ${passthroughLine(passthrough, first?.tool ?? "")} under agent if it may really run.`;
  return new NoGrade(
    "rejected",
    "The model's answer is an action, which the agent was not given to carry out, so only a first turn can be tested.",
    { remedy },
  );
}
