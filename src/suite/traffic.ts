import { dirname, isAbsolute, posix, relative } from "node:path";
import type { AgentSpec } from "../core/agent.js";
import type { TrafficSettings } from "../core/decision.js";
import { asList, isObject, type Json, type JsonObject } from "../core/json.js";
import { errorAt } from "../system/files/locate.js";
import { withSlashes } from "../system/files/names.js";
import { abilitiesOf } from "./abilities.js";
import { type Layer, nearestKey } from "./layers.js";

export function readTraffic(written: Json | undefined): TrafficSettings | undefined {
  if (written === undefined) return undefined;
  const { logs, blocks, known }: JsonObject = isObject(written) ? written : { logs: written };
  return {
    logs: asList(logs).map(String),
    blocks: /^any$/i.test(String(blocks)) ? "any" : "writes",
    known: asList(known ?? []).map(String),
  };
}

/** That of the nearest file which has any. Its logs need not be there yet, since a workflow may fetch them. */
export function loadTraffic(file: string, layers: readonly Layer[], agent?: AgentSpec): TrafficSettings | undefined {
  const placed = nearestKey(layers, "traffic");
  const traffic = readTraffic(placed?.value);
  if (!placed || !traffic) return undefined;
  const { where } = placed;
  if (agent && agent.kind !== "tools" && !abilitiesOf(agent).hasKnownInputs)
    throw errorAt(
      where,
      "traffic needs an agent that routecheck can run on both sides.",
      "Under agent, give a provider, a command, a server or a module. With logs that hold whole requests, take agent out.",
    );
  if (agent?.kind === "model" && !agent.tools)
    throw errorAt(where, "traffic has no tools to choose from.", "Add agent.tools.");
  const folder = withSlashes(relative(dirname(file), dirname(where.file)));
  const fromSuite = (path: string): string => (isAbsolute(path) ? path : posix.join(folder, withSlashes(path)));
  return { ...traffic, logs: traffic.logs.map(fromSuite) };
}
