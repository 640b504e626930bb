import type { CodeAgent } from "../../core/agent.js";
import { type Case, expectationsOf, promptOf, toolsFor } from "../../core/case.js";
import { Gate } from "../../core/gate.js";
import { caseInputs } from "../../core/identity.js";
import { digest, toJson } from "../../core/json.js";
import type { AgentFiles, Program } from "../../core/suite.js";
import type { Tool } from "../../core/tool.js";
import { asUngraded, type Call, type Message, NoGrade, type Trace } from "../../core/trace.js";
import { abilitiesOf } from "../../suite/abilities.js";
import { URL_VARIABLES } from "../../wire/index.js";
import { Capture } from "../intercept/capture.js";
import { routerFor } from "../intercept/router.js";
import { Interceptor } from "../intercept/server.js";
import { InterceptedTrial } from "../intercept/trial.js";
import type { Setting } from "../intercept/upstream.js";
import { replayCaptured } from "../model.js";
import type { Agent, Prepared } from "../types.js";
import type { Workspace } from "../workspace.js";
import { launch } from "./launch.js";

const UNREACHED = `The agent never reached the interceptor, so nothing was seen of it. It must take its model's address from ${URL_VARIABLES}, or call tools at ROUTECHECK_URL.`;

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

async function play(
  setting: Setting,
  program: Program,
  interceptor: Interceptor,
  trial: InterceptedTrial,
): Promise<Trace> {
  const { session } = trial;
  return interceptor.withTrial(routerFor(trial), async (url) => {
    // Where routecheck's loop has not already gone through the further user turns, the agent is started again for each.
    for (let prompt: string | undefined = promptOf(session.opening); prompt !== undefined; ) {
      const { before, after } = trial.surrounding;
      const printed: string = await launch(setting, program, {
        url,
        prompt,
        earlier: before,
        over: trial.over.signal,
      }).catch((error) => {
        // An agent may well choke on the reply that ends a trial early.
        if (trial.over.signal.aborted && asUngraded(error).reason !== "cancelled") return "";
        throw trial.trouble ?? error;
      });
      if (trial.failure) throw trial.failure;
      if (trial.trouble && session.turn === 0) throw trial.trouble;
      if (trial.requests === 0 && setting.agent.kind !== "module") throw new NoGrade("unreached", UNREACHED);
      const { end, modelReply } = trial;
      const reply =
        end === "finished" ? (modelReply?.isTyped ? modelReply.text : printed || modelReply?.text || "") : undefined;
      const said: Message[] = [
        { role: "user", text: prompt },
        ...after,
        ...asMessages(session.calls, session.turn),
        { role: "assistant", text: reply ?? "", calls: [] },
      ];
      trial.surrounding = { before: [...before, ...said], after: [] };
      prompt = session.close(end, reply);
    }
    return { ...session.trace, requests: trial.requests };
  });
}

/** The user's own agent, as a command, a URL or a module, seen through the interceptor. */
export function codeAgent(
  agent: CodeAgent & { tools?: Tool[] },
  { access }: AgentFiles,
  program: Program,
  workspace: Workspace,
): Agent {
  const { providers, secrets } = workspace;
  const setting: Setting = { agent, access, providers, secrets };
  const gate = new Gate(providers.options.concurrency);
  let started: Promise<Interceptor> | undefined;
  const interceptor = (): Promise<Interceptor> => {
    started ??= Interceptor.start();
    return started;
  };

  async function capture(testCase: Case, paraphrase: number): Promise<Partial<Prepared>> {
    const listener = new Capture(setting, testCase, paraphrase);
    const prompt = promptOf(testCase.openings[paraphrase] ?? []);
    const run = (url: string): Promise<string | undefined> =>
      launch(setting, program, { url, prompt, earlier: [], over: listener.over.signal }).catch(() => undefined);
    const printed = await gate.run(async () => (await interceptor()).withTrial(routerFor(listener), run));
    const { definition, offered } = listener;
    if (!definition) return { offered };
    const replayed = replayCaptured(definition, providers, testCase, paraphrase);
    // Code stands between the model's reply and the agent's, so where the reply is graded that code is an input too.
    const readsReply = expectationsOf(testCase).some(({ reply, judge }) => reply !== undefined || judge !== undefined);
    // An agent that was cut short ends in one way or another by timing alone.
    const ending = listener.over.signal.aborted ? "cut short" : [printed === undefined, readsReply && printed];
    return { ...replayed, offered, inputs: digest([replayed.inputs, ending, readsReply && agent.code]) };
  }

  return {
    end: async () => (await started)?.close(),
    vary: async (definition, testCase, paraphrase) => replayCaptured(definition, providers, testCase, paraphrase),
    async prepare(testCase, paraphrase) {
      const tools = toolsFor(testCase, agent.tools);
      const live = {
        kind: "live" as const,
        play: async () =>
          play(setting, program, await interceptor(), new InterceptedTrial(setting, testCase, paraphrase, tools)),
      };
      const captured = abilitiesOf(agent).canVary && !testCase.script ? await capture(testCase, paraphrase) : undefined;
      if (captured?.source) return { ...captured, source: captured.source.kind === "live" ? live : captured.source };
      return {
        inputs: agent.code && digest([{ ...agent, tools }, testCase.without, caseInputs(testCase, paraphrase)]),
        tools,
        offered: captured?.offered,
        source: live,
      };
    },
  };
}
