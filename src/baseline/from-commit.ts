import { dirname } from "node:path";
import type { LoadedAndStarted } from "../agents/stored.js";
import { type Agent, type Prepared, unavailable } from "../agents/types.js";
import type { Definition, Rehearsed } from "../core/agent.js";
import { unique } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import type { Env } from "../core/secrets.js";
import type { LoadedSuite } from "../core/suite.js";
import type { Likeness, Tape } from "../core/tape.js";
import { type Focus, NoGrade, type Trace, type Ungraded, ungraded } from "../core/trace.js";
import { FOLDER_MARK } from "../core/volatile.js";
import { repositoryRoot } from "../system/git.js";
import { Watch } from "../system/watch/watch.js";
import type { Workspace } from "../workspace/workspace.js";
import { changedCode, changesSince } from "./changes.js";
import { type Checkout, checkOut } from "./checkout.js";
import { CheckoutSigns } from "./checks.js";
import { foldersOf, twinsOf } from "./dependencies.js";
import type { Fetching } from "./fetch.js";
import { fromFiles, loadFiles, type Title, Unusable, unlessUnusable } from "./from-files.js";
import { withOwnPython } from "./install.js";
import { suiteIn } from "./moved-suite.js";
import { Preparation } from "./prepare.js";
import { Relocation } from "./relocate.js";
import type { Baseline } from "./types.js";
import { baselineEnv } from "./workflow.js";

/** The files that a suite was loaded from. */
const filesOf = ({ files, cases }: LoadedSuite): string[] =>
  unique([
    ...files.traces,
    ...(files.program ? [] : files.code),
    ...[...files.places.values(), ...cases.flatMap(({ where }) => where ?? [])].map(({ file }) => file),
  ]);

function localServerIn({ files: { realTools } }: LoadedSuite): Ungraded | undefined {
  const [server = ""] = realTools && "mcp" in realTools ? realTools.mcp.argv : [];
  if (!/^https?:\/\/(localhost|127\.|\[::1\])/i.test(server)) return undefined;
  return ungraded(
    "unprepared",
    "Its tools come from a local MCP server, which is the change's. Give the server as a command, or compare with a report.",
  );
}

function withChangesVariable([name]: readonly string[]): Ungraded | undefined {
  if (!name) return undefined;
  const remedy = `Set ${name} in the suite or the agent's code, or accept the change.`;
  return ungraded(
    "unprepared",
    `It fails too, but it ran with the ${name} of the change's workflow, not its own. ${remedy}`,
  );
}

/** The agent of a checkout, whose trials count only while no check finds the change in it. */
function checked(
  { suite, agent }: LoadedAndStarted,
  preparation: Preparation,
  checks: CheckoutSigns,
  relocation: Relocation,
  watch: Watch,
  unsettled: Ungraded | undefined,
): Agent {
  const borrowedAtLoad = localServerIn(suite) ?? checks.borrowedFile(filesOf(suite));
  const problem = async (): Promise<Ungraded | undefined> =>
    borrowedAtLoad ?? checks.borrowedFile([]) ?? checks.addedText();
  const { vary } = agent;
  // A variant holds the change's text on purpose.
  const watched = async (prepare: () => Promise<Prepared>, isOwnText = true): Promise<Prepared> => {
    const unready = await preparation.ready();
    if (unready) return unavailable(unready);
    const prepared = await prepare();
    const { source } = prepared;
    if (isOwnText && prepared.definition && !prepared.definition.frame) watch.sawRequest(prepared.definition);
    const found = await problem();
    if (found) return unavailable(found);

    const definition = prepared.definition?.frame ? relocation.back(prepared.definition) : prepared.definition;
    const inputs = definition && prepared.inputsWith ? prepared.inputsWith(definition) : prepared.inputs;
    // The checkout's folder is the working folder here.
    const requestsSoFar = (): Definition[] => relocation.back(prepared.requestsSoFar?.() ?? [], FOLDER_MARK);
    const rehearsedRequests = async (): Promise<Rehearsed[]> => {
      const sent = (await prepared.rehearsedRequests?.()) ?? [];
      return (await problem()) ? [] : relocation.back(sent, FOLDER_MARK);
    };
    const replay = async (tape: Tape): Promise<Likeness> => {
      const likeness = await prepared.replay?.(tape);
      return likeness && !(await problem()) ? likeness : "other";
    };
    const compared = unsettled ? { inputs: undefined, inputsWith: undefined, replay: undefined } : { inputs, replay };
    const doubt = (): Ungraded | undefined => unsettled ?? checks.doubt();
    const known = { ...prepared, ...compared, definition, requestsSoFar, rehearsedRequests, doubt };
    if (source.kind === "unavailable") return { ...known, ...unavailable(checks.explained(source.why)) };
    if (source.kind !== "live") return known;
    const play = async (focus?: Focus): Promise<Trace> => {
      const unbuilt = await preparation.ready();
      if (unbuilt) throw NoGrade.of(unbuilt);
      const trace = await source.play(focus).catch((error) => {
        throw error instanceof NoGrade ? NoGrade.of(checks.explained(error.why)) : error;
      });
      const foundNow = await problem();
      if (foundNow) throw NoGrade.of(foundNow);
      return trace;
    };
    return { ...known, source: { kind: "live", play, isLight: source.isLight } };
  };
  return {
    prepare: (scene) => watched(() => agent.prepare(scene)),
    vary: vary && ((definition, scene) => watched(() => vary(definition, scene), false)),
  };
}

/** The workspace as the baseline's code sees it: its own folder wherever the change's is named. */
function movedWorkspace(workspace: Workspace, checkout: Checkout, relocation: Relocation, own: Env): Workspace {
  const { root, repository } = checkout;
  const twins = twinsOf(checkout, foldersOf(workspace.suite));
  // `uv run` would otherwise point the user's own environment at the checkout.
  const marks = { ROUTECHECK_CHANGE: repository, ROUTECHECK_CHECKOUT: root, UV_NO_SYNC: "1" };
  const watch = new Watch(workspace.watch.machineFiles, marks, (env) => withOwnPython(relocation.env(env), twins));
  workspace.onClose(() => watch.close());
  return {
    ...workspace,
    cwd: relocation.text(workspace.cwd),
    env: { ...relocation.env(workspace.env), ...own },
    watch,
  };
}

export async function fromGit(title: Title, ref: string, fetching: Fetching): Promise<Baseline & LoadedAndStarted> {
  const { workspace } = fetching;
  const { suite } = workspace;
  const repository = repositoryRoot(dirname(suite.file));
  if (!repository)
    throw new InputError(
      `The baseline ${ref} is not a file, and the suite is not in a git repository.`,
      "Give the path of a report or a suite file.",
    );
  const checkout = await checkOut(repository, ref, fetching);
  const file = await suiteIn(checkout, suite.file);
  if (!file) throw new Unusable("it has no such suite yet");

  const changes = await changesSince(checkout, workspace);
  const { values, unknown, notInForce } = baselineEnv(repository, checkout.root, workspace.env);
  const hasSameSettings = unknown.length + Object.keys(values).length === 0;
  const relocation = new Relocation(checkout);
  const moved = movedWorkspace(workspace, checkout, relocation, values);
  const checks = new CheckoutSigns(checkout, changes, workspace, moved.watch);
  const shorten = (text: string): string => text.replaceAll(`${checkout.root}/`, "");
  const preparation = await unlessUnusable(
    () =>
      new Preparation(checkout, file, () => checks.unbuiltFile() !== undefined, changes, {
        ...workspace,
        env: { ...workspace.env, ...values },
      }),
    shorten,
  );
  const hasSameCode = hasSameSettings && changes.besideSuite.length === 0;
  checks.mayBorrow = hasSameCode && (await preparation.borrowInPlaceOfSetup());
  // Tools may have to be built before they can be read. A program needs nothing until it is started.
  const needsNothing = (suite.files.program || suite.agent.kind === "tools") && !suite.agent.tools;
  if (!needsNothing) await preparation.ready();

  const loaded = await loadFiles(file, moved, { shorten, move: relocation.program });
  const agent = checked(loaded, preparation, checks, relocation, moved.watch, withChangesVariable(unknown));
  return {
    ...fromFiles(title, { suite: loaded.suite, agent }),
    commit: checkout.commit,
    hasSameCode,
    hasSameSettings,
    notInForce,
    changedCode: async () => changedCode(checkout, changes, workspace),
  };
}
