import { offersTools, routerFor } from "../intercept/router.js";
import type { Handler } from "../intercept/server.js";
import { answerToolless } from "../intercept/toolless.js";
import { modelFor, type Setting } from "../intercept/upstream.js";

const NO_TRIAL = "no trial is under way.";

/** Answers a server that is starting. It may list its tools or embed documents, and may call no tool. */
export const whileStarting = (setting: Setting): Handler =>
  routerFor(
    {
      tools: setting.agent.tools ?? [],
      async onModel(asked) {
        if (offersTools(asked)) throw new Error(NO_TRIAL);
        const answer = await answerToolless(modelFor(asked, setting), asked.body, setting.agent);
        if (answer.kind === "held") throw new Error(NO_TRIAL);
        return answer.response;
      },
      onTool: () => ({ status: 409, body: { error: { status: 409, message: NO_TRIAL } } }),
      mayForward: () => true,
      onFailure: () => {},
    },
    setting,
  );
