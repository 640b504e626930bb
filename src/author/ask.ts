// A model as a writer's helper: one question in words, and its answer.
import { greet, rehearsedWithTools } from "../agents/start.js";
import type { Agent } from "../agents/types.js";
import type { Access } from "../core/agent.js";
import type { ModelChoice } from "../core/edit.js";
import { GREETING } from "../core/scene.js";
import { NoGrade } from "../core/trace.js";
import { refuseUnfinished, withoutThinking } from "../wire/common.js";
import type { Workspace } from "../workspace/workspace.js";

/** Rejects with a NoGrade where there is no answer. */
export type Ask = (system: string, text: string) => Promise<string>;

export function asking(choice: ModelChoice, { providers, suite }: Workspace, access: Access = suite.files.access): Ask {
  return async (system, text) => {
    const { wire, ask } = providers.model(choice, access, choice.model);
    const { turn } = await ask(
      wire.request({ model: choice.model, system, tools: [], params: {} }, [{ role: "user", text }]),
    );
    refuseUnfinished(turn);
    return withoutThinking(turn.text).replace(/^"(.*)"$/s, "$1");
  };
}

/** The model that the agent itself uses. Its code, if it has any, is started to see which that is. */
export async function askingAgentsModel(agent: Agent, workspace: Workspace): Promise<Ask> {
  const first = await greet(agent);
  const sent = first ?? (await rehearsedWithTools(await agent.prepare(GREETING)));
  if (!sent) return () => Promise.reject(new NoGrade("unreached", "The agent sent no request that shows its model."));
  return asking(sent, workspace, first && !first.frame ? undefined : workspace.providers.remembered(sent));
}
