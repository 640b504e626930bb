import { forward } from "../intercept/forward.js";
import { routerFor } from "../intercept/router.js";
import { type Incoming, refuse } from "../intercept/server.js";
import { type Setting, upstreamOf } from "../intercept/upstream.js";

const NO_TRIAL = "no trial is under way.";

/** Answers a server that is starting. It may list its tools or embed documents, and may call no tool. */
export const whileStarting = (setting: Setting): ((incoming: Incoming) => Promise<void>) =>
  routerFor({
    tools: setting.agent.tools ?? [],
    takesToolless: () => false,
    onModel: () => Promise.reject(new Error(NO_TRIAL)),
    onTool: () => ({ status: 409, body: { error: { status: 409, message: NO_TRIAL } } }),
    onFailure: () => {},
    async onOther(incoming, provider, toolless) {
      if (!provider) return refuse(incoming.response, 404, NO_TRIAL);
      await forward(
        incoming,
        upstreamOf(provider, incoming, toolless ? "turn" : "other", setting),
        setting.providers,
        toolless?.body,
      );
    },
  });
