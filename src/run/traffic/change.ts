// Finds a change's edits: those that can be read from its diff, and those that only its code can show.

import type { AgentSpec } from "../../core/agent.js";
import { sum, unique, uniqueBy } from "../../core/collections.js";
import type { Decision } from "../../core/decision.js";
import { digest } from "../../core/json.js";
import type { Names } from "../../core/rename.js";
import { editsHoles } from "../../patch/holes.js";
import { holdsMark } from "../../patch/senders.js";
import type { ReadEdits } from "../../patch/text-edits.js";
import { textEditsIn } from "../../patch/text-edits.js";
import { editedListsIn } from "../../patch/tool-lists.js";
import { editedValuesIn, editsOfValues } from "../../patch/values.js";
import { leftAlone } from "../../patch/versions.js";
import { isLockfile, isProseFile } from "../../system/watch/code.js";
import type { Pool } from "../../traffic/decisions.js";
import { wrapperIn } from "../../traffic/wrapper.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { Diff } from "../changed-texts.js";
import { diffOf } from "../changed-texts.js";
import { historyOfSources, marksOfRequest, sourcesOfRequests } from "./history.js";
import { namesakesOf } from "./namesakes.js";
import { observe } from "./observe.js";
import type { Sides } from "./sides.js";
import type { Change } from "./stage.js";
import { stage } from "./stage.js";

export interface FoundChange extends Change, Pick<ReadEdits, "moved"> {
  /** The files that hold texts of logged requests. */
  sources: string[];
  /** The edited files that may hold them. */
  changed: Diff["files"];
  /** Those that the change edits. */
  lockfiles: string[];
}

/** Whether all that differs is texts, and each has its place in a logged request. */
function isAllRead({ files, others }: Diff, change: Change, firsts: readonly Decision[]): boolean {
  const placed = new Set(firsts.flatMap((decision) => stage(decision, change).head.edits ?? []));
  const stretches = files.flatMap(({ texts }) => texts.changed);
  const texts = sum(stretches.map(({ old, now }) => Math.max(old.length, now.length)));
  const isOnlyTexts =
    others.every((file) => isProseFile(file) && !isLockfile(file)) && !files.some(({ changesCode }) => changesCode);
  return isOnlyTexts && placed.size === texts && !change.read.some(editsHoles);
}

const howStarted = (agent: AgentSpec): string => digest({ ...agent, code: undefined });

export async function findChange(
  pool: Pool,
  sides: Sides,
  oldNames: Names,
  workspace: Workspace,
): Promise<FoundChange> {
  const { firsts } = pool;
  const { suite, env } = workspace;
  const { baseline, isSameProgram } = sides;
  const requests = firsts.flatMap(({ request }) => request ?? []);
  const inTree = baseline ? await sourcesOfRequests(requests, workspace) : [];
  const diff = baseline && (await diffOf(baseline, workspace, inTree));
  const changed = diff?.files ?? [];
  const marks = requests.flatMap(marksOfRequest);
  const wereSources = changed.filter((source) => holdsMark(source, marks));
  const sources = unique([...inTree, ...wereSources.map(({ file }) => file)]);
  const { edits: ofTexts, moved } = textEditsIn(changed);
  const templates = sources.map((file) => changed.find((one) => one.file === file) ?? leftAlone(file));
  const namesakes = await namesakesOf(changed, templates, requests, workspace);
  const files = uniqueBy([...changed, ...templates, ...namesakes], ({ file }) => file);
  const read = [...ofTexts, ...editsOfValues(files, templates)];
  const edited = changed.flatMap(({ file, before, rewordings }) => (before && rewordings.length > 0 ? file : []));
  const agents = { head: suite.agent, base: baseline?.suite.agent ?? suite.agent };
  // In a shallow clone history takes a fetch, which a change that can send nothing new is spared.
  const maySend =
    edited.length > 0 ||
    editedValuesIn(changed).length > 0 ||
    (suite.abilities.runsOwnCode && !isSameProgram) ||
    digest(agents.head) !== digest(agents.base);
  const mayBeOld = maySend && firsts.some(({ request, sort }) => request || sort.isEdited);
  const logged = {
    files: unique([...sources, ...edited]),
    models: unique(requests.flatMap(({ model }) => model ?? [])),
  };
  const history = await historyOfSources(mayBeOld ? logged : { files: [], models: [] }, baseline, workspace);
  const change: FoundChange = {
    read,
    lists: editedListsIn(requests.length > 0 ? changed : [], read),
    moved,
    sources,
    changed,
    history,
    files,
    lockfiles: diff?.others.filter(isLockfile) ?? [],
    wrapper: wrapperIn(sides.greeted.base ?? sides.greeted.head),
    agents,
    oldNames,
    renamedEarlier: new Map([...sides.rulesFor([]).rules.forReading.names].filter(([, name]) => !oldNames.has(name))),
    env,
  };
  if (!baseline?.suite.abilities.runsOwnCode || !suite.abilities.runsOwnCode || requests.length === 0) return change;
  const isStartedAlike = baseline.hasSameSettings && howStarted(agents.base) === howStarted(suite.agent);
  const isRead = Boolean(baseline.commit && isStartedAlike && diff && isAllRead(diff, change, firsts));
  // Even a text that is read may be sent otherwise, as a comment is, or in more places than the logs have it.
  if (isSameProgram || (isRead && changed.length === 0)) return change;
  const programs = { head: sides.agent, base: baseline.agent };
  const terms = { contracts: suite.contracts, oldNames, read, isAllRead: isRead };
  return { ...change, observed: await observe(pool, programs, terms) };
}
