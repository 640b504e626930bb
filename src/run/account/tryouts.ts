// Puts model-written requests to both sides. They inform, and never block or earn a pass.

import pMap from "p-map";
import type { Ask } from "../../author/ask.js";
import type { Account, Tryout, Tryouts } from "../../core/account.js";
import { MOST_TRYOUT_CALLS } from "../../core/account.js";
import { actName } from "../../core/act.js";
import type { Definition } from "../../core/agent.js";
import { commonestFirst } from "../../core/collections.js";
import { digest } from "../../core/json.js";
import type { Departure, Move } from "../../core/move.js";
import { callsIn, departs, departureFor, departureId, departuresFrom, toolsIn } from "../../core/move.js";
import type { Reading } from "../../core/reading.js";
import type { Scene } from "../../core/scene.js";
import { oneTurnAfter } from "../../core/scene.js";
import { asUngraded, type Message } from "../../core/trace.js";
import { withTodaysExamples } from "../../edits/placing/examples.js";
import { withTexts } from "../../edits/placing/requests.js";
import type { Sampler } from "../../sampling/sampler.js";
import type { Begun, DecisionProbe, Probe, Side } from "../../verdict/probes/probe.js";
import { movesOf } from "../../verdict/rules/difference/compared.js";
import type { EditedLine } from "./lines.js";
import { startOf, writeTryouts } from "./write-tryouts.js";

/** Of each kind, for one edit. */
const REQUESTS = { most: 6, fewest: 2 };
const CALLS_TO_WRITE = 2;
/** One difference among the requests may be chance. */
const FEWEST_ALIKE = 2;

export interface TryoutMeans {
  sampler: Sampler;
  askerFor(definition: Definition): Ask;
  earlier?: Account;
}

export interface TriedOut {
  /** By the id of each line. */
  tryouts: Map<string, Tryouts>;
  scenes: Scene[];
}

const sentBy = ({ head }: Begun<Probe>): Definition | undefined => head.definition ?? head.requests?.at(-1);

/** An edit that stands in a result, as a skill's does, is sent only after the whole of that conversation. */
function openingFor({ text, after }: Tryout, host: Probe, { edit }: EditedLine, scene: Scene): Message[] {
  if (edit.part === "text" && edit.isOfExamples) return withTodaysExamples([{ role: "user", text }], edit.before);
  const isInConversation = edit.part === "text" && withTexts(scene.opening, [edit]) !== scene.opening;
  const start = isInConversation ? scene.opening : after?.id === host.scene.id ? startOf({ ...host, scene }) : [];
  return [...start, { role: "user", text }];
}

function probeFor(tryout: Tryout, line: EditedLine, first: Begun<Probe>): DecisionProbe {
  const host = line.probes.find(({ scene }) => scene.id === tryout.after?.id) ?? first;
  const id = `tryout-${digest([line.id, tryout.text]).slice(0, 12)}`;
  const staged = (scene: Scene): Scene => ({
    ...scene,
    ...oneTurnAfter(openingFor(tryout, host, line, scene), scene.contracts),
    id,
    promptAt: undefined,
    request: scene.request && { ...scene.request, frame: undefined },
  });
  const scene = staged(host.scene);
  const reading: Reading =
    host.kind === "decision" ? host.reading : { tools: sentBy(host)?.tools ?? [], contracts: scene.contracts };
  return {
    kind: "decision",
    key: [id, "head", 0],
    scene,
    stage: "other",
    isUnedited: false,
    isWatched: false,
    isAskedAnew: true,
    reading,
    stakes: { writes: [], reads: [], excused: [], toReach: [], blocksOn: "writes" },
    decision: {
      ...(host.kind === "decision" ? host.decision : { handoffs: [], ignored: [], isPrivate: false }),
      id,
      opening: scene.opening,
      sort: { turn: "unknown" },
      turn: 1,
      location: { file: "", line: 1, column: 1 },
    },
    onBaseline: host.onBaseline && { ...host.onBaseline, kept: undefined, scene: staged(host.onBaseline.scene) },
  };
}

type MoveBySide = Record<Side, Move>;

/** A new tool's call, or else the commonest difference, or else a call of the tool that the edit is about. */
function behaviourIn(
  pairs: readonly MoveBySide[],
  { edit, after }: EditedLine,
  tools: readonly string[],
): Departure | undefined {
  const calling = (tool: string | undefined): Departure | undefined =>
    tool ? { kind: "into", tool, from: [] } : undefined;
  if (edit.part === "added") return calling(edit.tool);
  const seen = pairs
    .flatMap(({ base, head }) => departuresFrom(base, head))
    .map((departure) => (departure.kind === "into" ? { ...departure, from: [] } : departure))
    .sort((a, b) => Number(b.kind === "into") - Number(a.kind === "into"));
  const [commonest] = commonestFirst(seen, departureId);
  const alike = seen.filter((other) => commonest && departureId(other) === departureId(commonest));
  if (alike.length >= FEWEST_ALIKE) return commonest;
  return calling(tools.find((name) => after.includes(name)) ?? ("tool" in edit ? edit.tool : undefined));
}

function shows(behaviour: Departure | undefined, pair: MoveBySide, side: Side): boolean {
  if (!behaviour) return false;
  if (behaviour.kind === "into" || behaviour.kind === "out-of")
    return callsIn(pair[side], behaviour).length > 0 === (behaviour.kind === "into");
  const own = departureFor(pair.base, behaviour);
  return own !== undefined && departs(pair[side], own);
}

async function played(start: DecisionProbe, sampler: Sampler): Promise<MoveBySide | undefined> {
  const begun = await sampler.sample(start, [{ probe: start, of: "head", trials: 0 }]);
  const probe = await sampler.sample(begun, [{ probe: begun, of: "both", trials: 1 }]);
  const [head] = movesOf(probe.head);
  const [base] = movesOf(probe.base);
  return head && base && { head, base };
}

/** An agent's code may make a request of each of its kinds for one turn. */
const callsOfPair = ({ probes: [host] }: EditedLine): number => 2 * Math.max(1, host?.head.requests?.length ?? 1);

async function tryOut(line: EditedLine, each: number, means: TryoutMeans): Promise<[Tryouts, Scene[]] | undefined> {
  const { sampler, askerFor, earlier } = means;
  const [host] = line.probes;
  const sent = host && sentBy(host);
  if (!sent) return undefined;
  const kept = earlier?.edits.find(({ id }) => id === line.id)?.tryouts?.requests;
  const written = kept ?? (await writeTryouts(line, each, askerFor(sent)).catch(asUngraded));
  if (!Array.isArray(written)) return undefined;
  const requests = [true, false].flatMap((kind) => written.filter(({ applies }) => applies === kind).slice(0, each));
  const probes = requests.map((tryout) => probeFor(tryout, line, host));
  const pairs = await pMap(probes, (probe) => played(probe, sampler), { concurrency: sampler.options.pace.most });
  const applying = pairs.filter((pair, at): pair is MoveBySide => pair !== undefined && requests[at]?.applies === true);
  const names = sent.tools.map(({ name }) => name);
  const behaviour = behaviourIn(applying, line, names);
  const seenIn = (pair: MoveBySide, side: Side): { tools: string[]; shows: boolean } => ({
    tools: toolsIn(pair[side].filter(({ breaks, isAside }) => !breaks && !isAside)),
    shows: shows(behaviour, pair, side),
  });
  const tryouts = {
    behaviour: behaviour && {
      kind: behaviour.kind,
      act: actName(behaviour),
      argument: behaviour.kind === "args" ? behaviour.argument : undefined,
    },
    requests: requests.map((tryout, at) => {
      const pair = pairs[at];
      return { ...tryout, seen: pair && { base: seenIn(pair, "base"), head: seenIn(pair, "head") } };
    }),
  };
  return [tryouts, probes.map(({ scene }) => scene)];
}

/** The lines share the calls. Those for which too few are left get none. */
export async function tryOutAll(lines: readonly EditedLine[], means: TryoutMeans): Promise<TriedOut> {
  const tried: TriedOut = { tryouts: new Map(), scenes: [] };
  let left = MOST_TRYOUT_CALLS;
  for (const [index, line] of lines.entries()) {
    const perRequest = 2 * callsOfPair(line);
    const share = Math.floor((left / (lines.length - index) - CALLS_TO_WRITE) / perRequest);
    const each = Math.max(REQUESTS.fewest, Math.min(REQUESTS.most, share));
    left -= CALLS_TO_WRITE + each * perRequest;
    if (left < 0) break;
    const [tryouts, scenes = []] = (await tryOut(line, each, means)) ?? [];
    if (tryouts) tried.tryouts.set(line.id, tryouts);
    tried.scenes.push(...scenes);
  }
  return tried;
}
