import type { Abilities, AgentSpec } from "../core/agent.js";

const LIVE = { canRepeat: true, canRunBaseline: true, canVary: false, hasKnownInputs: false, runsOwnCode: false };

export function abilitiesOf(agent: AgentSpec): Abilities {
  switch (agent.kind) {
    case "model":
      return { ...LIVE, canVary: true, hasKnownInputs: true };
    case "command":
    case "server": {
      const isCaptured = agent.loop === "harness";
      return {
        ...LIVE,
        runsOwnCode: true,
        canVary: isCaptured,
        hasKnownInputs: isCaptured || agent.code !== undefined,
      };
    }
    case "module":
      return { ...LIVE, runsOwnCode: true, hasKnownInputs: agent.code !== undefined };
    case "url":
      return { ...LIVE, runsOwnCode: true, canRunBaseline: false };
    case "traces":
      return { ...LIVE, canRepeat: false };
    case "tools":
      return LIVE;
  }
}
