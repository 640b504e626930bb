import { isOutline, OUTLINE, toolsFor } from "../core/case.js";
import type { LoadedSuite } from "../core/suite.js";
import { type Trace, ungraded } from "../core/trace.js";
import { moduleWire } from "../wire/module.js";
import { runLoop, scriptedModel } from "./harness/loop.js";
import { Session } from "./harness/session.js";
import type { WithRealTools } from "./real-tools.js";
import { type Agent, type Prepared, unavailable } from "./types.js";

const cannot = (detail: string): Prepared => unavailable(ungraded("unrecorded", detail));

/** Takes the cases that need no model off an agent: a tool called by itself, and a script for routecheck's own loop. */
export function withDirectCases(
  agent: Agent | undefined,
  suite: LoadedSuite,
  realTools: WithRealTools | undefined,
): Agent {
  const { program } = suite.files;
  return {
    ...agent,
    async prepare(scene, willPlay) {
      const { invoke, script } = scene;
      const tools = toolsFor(scene, suite.agent.tools);
      if (isOutline({ openings: [scene.opening] }) && suite.agent.kind !== "traces")
        return cannot(`This is an outline. Write a prompt in place of the one that starts with "${OUTLINE}".`);
      if (invoke) {
        if (!realTools) return cannot("invoke needs agent.tools to be a module or an MCP server.");
        const play = async (): Promise<Trace> => {
          const ending = await realTools("data", (call) => call(invoke));
          return { exchanges: [{ calls: [{ ...invoke, turn: 1, ...ending }], turns: 1, end: "finished" }] };
        };
        return { tools, source: { kind: "live", play } };
      }
      if (!script || program || suite.agent.kind === "traces")
        return agent?.prepare(scene, willPlay) ?? cannot("The suite has tools but no agent to run.");
      const play = async (): Promise<Trace> => {
        const session = new Session(scene);
        const { end, reply } = await runLoop(session, scriptedModel(script, moduleWire), {}, tools ?? []);
        session.close(end === "handed-over" ? "stopped" : end, reply);
        return session.trace;
      };
      return { tools, source: { kind: "live", play } };
    },
  };
}
