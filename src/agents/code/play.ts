import { toJson } from "../../core/json.js";
import { handedIn } from "../../core/scene.js";
import { asUngraded, type Call, type Message, type Trace } from "../../core/trace.js";
import type { InterceptedTrial } from "../intercept/trial.js";

/** Hands the agent the prompt that is due, and gives its reply. */
export type HandIn = () => Promise<string>;

function asMessages(calls: readonly Call[], turn: number): Message[] {
  return calls.flatMap((call, index): Message[] => {
    const id = `call_${turn}_${index}`;
    const output = call.result ?? call.error ?? "";
    return [
      { role: "assistant", text: "", calls: [{ ...call, id }] },
      { role: "tool", id, text: typeof output === "string" ? output : toJson(output) },
    ];
  });
}

/** Hands the agent one prompt. Gives what it printed, or nothing where it choked on the reply that ended the trial early. */
async function startOnce(trial: InterceptedTrial, handIn: HandIn): Promise<string> {
  const printed = await handIn().catch((error) => {
    if (trial.over.signal.aborted && asUngraded(error).reason !== "cancelled") return "";
    throw trial.trouble ?? error;
  });
  if (trial.failure) throw trial.failure;
  if (trial.trouble && trial.session.turn === 0) throw trial.trouble;
  return printed;
}

/** One trial. Where routecheck's loop has not gone through the further user turns, the agent is started again for each. */
export async function playTrial(trial: InterceptedTrial, handIn: HandIn): Promise<Trace> {
  const { session } = trial;
  const started = performance.now();
  for (let prompt: string | undefined = handedIn(session.scene); prompt !== undefined; ) {
    const { before, after } = trial.surrounding;
    const printed: string = await startOnce(trial, handIn);
    const { end, modelReply } = trial;
    const said = modelReply?.standsAlone ? modelReply.text : printed || modelReply?.text || "";
    const reply = end === "finished" ? said : undefined;
    const exchange: Message[] = [
      { role: "user", text: prompt },
      ...after,
      ...asMessages(session.calls, session.turn),
      { role: "assistant", text: reply ?? "", calls: [] },
    ];
    prompt = session.close(end, reply);
    trial.surrounding = { before: [...before, ...exchange], prompt: prompt ?? "", after: [] };
  }
  return {
    ...trial.guide.marked(session.trace),
    requests: trial.requests,
    durationMs: Math.round(performance.now() - started),
  };
}
