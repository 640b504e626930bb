import { setMaxListeners } from "node:events";
import { dirname } from "node:path";
import type { ProcessSettings } from "../core/agent.js";
import { Stopped } from "../core/cancel.js";
import { newSeed } from "../core/chance.js";
import { unique } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import { asList } from "../core/json.js";
import { DEFAULTS, type RunOptions } from "../core/options.js";
import type { Env, Secrets } from "../core/secrets.js";
import type { LoadedSuite, Suite } from "../core/suite.js";
import type { Volatility } from "../core/volatile.js";
import { RejectedTool } from "../providers/connection.js";
import { sellerOf } from "../providers/endpoint.js";
import { Meter } from "../providers/meter.js";
import { Pace } from "../providers/pace.js";
import { Prices } from "../providers/prices.js";
import { Providers } from "../providers/providers.js";
import { ungradedText } from "../report/words/obstacles.js";
import { quotingOthers } from "../report/words/quote.js";
import { volatileOf } from "../suite/agent-parts.js";
import { DEFAULT_SUITE, findSuite, type LoadOptions, loadSuite } from "../suite/load.js";
import { withModel } from "../suite/override.js";
import { errorAt } from "../system/files/locate.js";
import { resolveFrom } from "../system/files/names.js";
import { repositoryRoot } from "../system/git.js";
import { addEnvFiles, addIgnoredFiles, secretsOf, valuesInUntracked } from "../system/secrets.js";
import { machineFiles, Watch } from "../system/watch/watch.js";
import type { HeldFiles } from "./held.js";

/** One run's suite and surroundings. */
export interface Workspace extends ProcessSettings {
  suite: LoadedSuite;
  signal: AbortSignal;
  watch: Watch;
  secrets: Secrets;
  providers: Providers;
  volatility: Volatility;
  /** Present once there is a baseline that the change is held to. */
  held?: HeldFiles;
  /** Things to tell the user about how the run was set up. */
  notes: string[];
  onClose(cleanup: () => unknown): void;
}

export interface WorkspaceOptions extends RunOptions, Pick<LoadOptions, "unwritten" | "mayBeEmpty"> {
  secrets?: Secrets;
  callsNoModel?: boolean;
  /** Traffic is of no use to the work. */
  skipsTraffic?: boolean;
}

/** A cost limit cannot be kept without a price, which must show before anything is spent. */
async function requirePrices({ agent, judge }: Suite, meter: Meter, env: Env): Promise<void> {
  for (const spec of [...(agent.kind === "model" ? [agent] : []), ...asList(judge)])
    await meter.requirePrice(spec.model, sellerOf(spec, env));
}

const codeFolders = ({ files }: LoadedSuite): string[] =>
  unique([...asList(files.program?.cwd), ...files.code.map((file) => dirname(file))]);

function explainRejection({ message, why, tool }: RejectedTool, suite: LoadedSuite, secrets: Secrets): InputError {
  const problem = `${message} ${ungradedText(why, quotingOthers({ suite, secrets }))}`;
  const remedy = "Correct the definition; routecheck lint names common causes.";
  const where = suite.files.places.get(tool ? `tools.${tool}` : "tools");
  return where ? errorAt(where, problem, remedy) : new InputError(problem, remedy);
}

/** To be called once the agent has run, and before anything that it said is written or shown. */
export const learnSecrets = ({ secrets, watch, suite }: Workspace): void =>
  addIgnoredFiles(secrets, watch.filesRead.read, dirname(suite.file));

/** Loads the suite, lends it to `work` with the means to call models, and cleans up whatever happens. */
export async function withWorkspace<T>(
  options: WorkspaceOptions,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const { cwd = process.cwd(), env = process.env, unwritten, mayBeEmpty, callsNoModel } = options;
  const { concurrency = DEFAULTS.concurrency, timeout = DEFAULTS.timeout } = options;
  const secrets = options.secrets ?? secretsOf(env, cwd);
  secrets.release(options.baseline);
  secrets.release(options.model);
  const finished = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, finished.signal]) : finished.signal;
  setMaxListeners(0, signal);
  const cleanups: (() => unknown)[] = [];
  const onClose = (cleanup: () => unknown): void => void cleanups.push(cleanup);
  let suite: LoadedSuite | undefined;
  try {
    const watch = new Watch(await machineFiles(env, cwd));
    secrets.addHolder(() => valuesInUntracked([...watch.filesRead.read, ...watch.machineFiles], cwd));
    onClose(() => watch.close());
    const settings = { cwd, env, timeoutMs: timeout * 1000, signal, watch };
    const file = unwritten ? resolveFrom(cwd, options.suite ?? DEFAULT_SUITE) : findSuite(cwd, options.suite);
    addEnvFiles(secrets, dirname(file));
    suite = withModel(await loadSuite(file, { ...settings, secrets, unwritten, mayBeEmpty }), options.model);
    if (options.skipsTraffic && suite.cases.length === 0)
      throw errorAt(
        { file, path: ["traffic"] },
        "this command takes cases, and the suite has only traffic.",
        "Add some with routecheck add.",
      );
    for (const folder of codeFolders(suite)) addEnvFiles(secrets, folder);
    const volatility = { patterns: volatileOf(suite.agent), folder: repositoryRoot(dirname(file)) ?? cwd };
    const meter = new Meter(new Prices(suite.prices), options.maxCost);
    await requirePrices(suite, meter, env);
    const pace = new Pace(options.concurrency, settings.timeoutMs);
    const providers = new Providers({
      ...settings,
      meter,
      concurrency,
      pace,
      callsNoModel,
      seed: options.seed ?? newSeed(),
    });
    return await work({ ...settings, suite, secrets, providers, volatility, notes: [], onClose });
  } catch (error) {
    if (signal.aborted && !suite) throw new Stopped();
    const thrown = error instanceof RejectedTool && suite ? explainRejection(error, suite, secrets) : error;
    if (thrown instanceof Error) thrown.message = secrets.text(thrown.message);
    throw thrown;
  } finally {
    finished.abort();
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
