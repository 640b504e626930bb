// What the traffic must show before it can pass: the edit was sent, the replay is faithful, and enough was compared.

import { dirname, relative, resolve } from "node:path";
import type { Baseline } from "../../baseline/types.js";
import { once, uniqueBy } from "../../core/collections.js";
import { editName } from "../../core/edit.js";
import type { Location } from "../../core/errors.js";
import { asList } from "../../core/json.js";
import type { Lack } from "../../core/lack.js";
import { findTool } from "../../core/tool.js";
import { editLocator, sourcesOf } from "../../patch/places.js";
import { withSlashes } from "../../system/files/names.js";
import { repositoryRoot } from "../../system/git.js";
import { lackOfAnswers, lackOfOffers, lackOfRecords, lackOfWrites } from "../../verdict/results/lacks.js";
import { type Sending, sendingOf } from "../../verdict/results/sent.js";
import type { TrafficConclusion } from "../../verdict/results/traffic.js";
import type { Workspace } from "../../workspace/workspace.js";
import { type ChangedText, sentId } from "../changed-texts.js";
import type { OpenTraffic } from "./open.js";
import { unreadCode } from "./unread.js";
import { uncarriedEdits, unsentTexts } from "./unsent.js";

export interface Proof {
  lacks: Lack[];
  /** The ids of the gaps that the team puts up with. */
  known: readonly string[];
  neverSent: Location[];
  sent: string[];
  problem?: string;
  /** The files whose code is changed, where no agent was there to test it. */
  untested?: string[];
}

/** What a run has found out about the change. `compared` are the requests of the cases and decisions that had trials. */
export interface Observations {
  concluded: TrafficConclusion;
  compared: readonly Sending[];
  texts: ChangedText[] | undefined;
}

const NO_DIFF =
  "git cannot get the baseline's commit, so it is not known which texts the change edits. Fetch that commit, and run again.";

function lackOfPaths({ patterns, logs, giving }: OpenTraffic): Lack[] {
  return patterns.flatMap((pattern) => {
    const files = logs.filter((log) => log.patterns.includes(pattern));
    return files.some(({ file }) => giving.has(file)) ? [] : { kind: "path", pattern, files: files.length };
  });
}

async function lackOfEdits(
  others: readonly Sending[],
  { compared }: Observations,
  baseline: Baseline,
  { suite, watch, volatility, cwd }: Workspace,
): Promise<Lack[]> {
  const edits = uncarriedEdits(others, compared, volatility);
  const sources = once(() => sourcesOf(suite, watch.filesRead.read, baseline));
  const locate = editLocator(suite, sources);
  const root = repositoryRoot(dirname(suite.file)) ?? cwd;
  return Promise.all(
    edits.map(async (edit): Promise<Lack> => {
      const location = await locate(edit);
      const name = location ? withSlashes(relative(root, resolve(location.file))) : editName(edit);
      return { kind: "edit", name, location, known: "sent" };
    }),
  );
}

export async function proofOf(
  seen: Observations,
  traffic: OpenTraffic,
  baseline: Baseline | undefined,
  workspace: Workspace,
): Promise<Proof> {
  const { concluded, texts = [] } = seen;
  const { suite } = workspace;
  const { greeted, survey, stakes, tools } = traffic;
  const ownKnown = suite.traffic?.known ?? [];
  const sent = texts.flatMap(({ rewordings, unreplayed }) =>
    rewordings.filter((one) => !unreplayed.includes(one)).map(sentId),
  );
  const ofPaths = traffic.decisions.length > 0 ? lackOfPaths(traffic) : [];
  const mainsKnown = baseline?.suite.traffic?.known ?? ownKnown;
  // What is undecided may be just what is lacking, and has its own reason.
  const isOpen = concluded.undecided + concluded.started > 0 || traffic.decisions.length === 0;
  if (!baseline || isOpen) return { lacks: ofPaths, known: mainsKnown, neverSent: [], sent };

  const others = [
    { head: asList(greeted.head), base: asList(greeted.base), replayed: [] },
    ...concluded.fates.flatMap(({ kind, probe }) => (kind === "refused" ? sendingOf(probe) : [])),
  ];
  const ofTexts = await unsentTexts(texts, greeted.base ? others : [], traffic);
  const ofCode = suite.agent.kind === "tools" ? await unreadCode(texts, traffic, workspace) : undefined;
  const ofEdits = [
    ...ofTexts.lacks,
    ...(ofCode?.lacks ?? []),
    ...(await lackOfEdits(others, seen, baseline, workspace)),
  ];
  const editsCode = suite.abilities.runsOwnCode && texts.some(({ use }) => use === "read" || use === "may-read");
  const isTouched = concluded.compared + concluded.refused + ofEdits.length > 0 || editsCode;
  // A model's tools are all listed, so one that it lacks is gone, and is not behind some code.
  const isRetired = (tool: string): boolean =>
    !suite.abilities.runsOwnCode && !findTool(tools, tool) && survey.lost.get(tool)?.why === "other-tools";
  const toReach = stakes.toReach.filter((tool) => !isRetired(tool));
  const marked = stakes.writes.filter((tool) => findTool(tools, tool));
  const ofReplay = [
    ...lackOfAnswers(concluded),
    ...lackOfWrites(concluded, { ...stakes, toReach }, survey),
    ...lackOfOffers(concluded, stakes),
    ...lackOfRecords(marked, survey),
  ];
  return {
    lacks: [
      ...uniqueBy(ofEdits, (lack) => (lack.kind === "edit" ? `${lack.name}:${lack.location?.line}` : lack)),
      ...(isTouched ? ofReplay : []),
      ...ofPaths,
    ],
    // The change that only writes a gap down could otherwise never be merged.
    known: isTouched ? mainsKnown : [...mainsKnown, ...ownKnown],
    neverSent: ofTexts.neverSent,
    sent,
    untested: ofCode?.untested,
    problem: seen.texts ? undefined : NO_DIFF,
  };
}
