// Keys that only some kinds of agent can honour. One that is passed over would let a case pass untested.

import type { AgentSpec } from "../core/agent.js";
import type { Case } from "../core/case.js";
import { errorAt } from "../system/files/locate.js";
import type { Placed } from "./layers.js";
import { choosesModel } from "./models.js";

function misfitOf(
  { system, files, setup, env }: Case,
  { kind }: AgentSpec,
): [problem: string, remedy: string] | undefined {
  if ((files || setup || env) && kind !== "command" && kind !== "module")
    return [
      "files, a setup or an env, which only a command or a module is started with",
      "Give what the agent needs in a mock or in the prompt.",
    ];
  if (system && kind === "traces") return ["a system prompt, and recorded runs had their own", "Remove it."];
  if (system && !system.isAdded && kind !== "model")
    return ["a system prompt in place of the one that the agent's code writes", "Write system: {add: TEXT}."];
  return undefined;
}

export function checkFit(cases: readonly Case[], models: Placed | undefined, agent: AgentSpec): void {
  if (models && !choosesModel(agent))
    throw errorAt(
      models.where,
      "models needs an agent with a provider.",
      "Change the model where the agent chooses it.",
    );
  for (const testCase of cases) {
    const misfit = misfitOf(testCase, agent);
    if (misfit && testCase.where) throw errorAt(testCase.where, `case "${testCase.id}" has ${misfit[0]}.`, misfit[1]);
  }
}
