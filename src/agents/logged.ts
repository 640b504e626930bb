import type { Access, Address, Definition } from "../core/agent.js";
import type { Scene } from "../core/scene.js";
import { missingKey } from "../providers/endpoint.js";
import { onModel } from "../suite/override.js";
import type { Workspace } from "../workspace/workspace.js";
import { prepareModel } from "./model.js";
import type { Agent, Prepared } from "./types.js";
import { CANNOT_VARY } from "./types.js";

/** The suite's headers go only to the suite's own address, and so does a key that its agent was seen to send. */
export function accessTo(address: Address, { suite, providers }: Workspace): Access {
  const { agent, files } = suite;
  const sent = providers.remembered(address);
  const isSuites = "headersDigest" in agent && address.headersDigest && address.headersDigest === agent.headersDigest;
  return sent.missing && isSuites ? files.access : sent;
}

export const lacksKeyFor = (address: Address, workspace: Workspace): boolean =>
  missingKey(address, accessTo(address, workspace), workspace.env) !== undefined;

/** Takes the scenes that bring their own request off an agent, which is neither built nor started for them. */
export function withLoggedRequests(agent: Agent, workspace: Workspace): Agent {
  const send = (request: Definition, scene: Scene): Prepared =>
    prepareModel(request, accessTo(request, workspace), workspace.providers, scene);
  return {
    ...agent,
    async prepare(scene, willPlay) {
      const { request, model } = scene;
      return request ? send(model ? onModel(request, model) : request, scene) : agent.prepare(scene, willPlay);
    },
    async vary(definition, scene) {
      return scene.request ? send(definition, scene) : ((await agent.vary?.(definition, scene)) ?? CANNOT_VARY);
    },
  };
}
