import { setMaxListeners } from "node:events";
import { DEFAULTS, type RunOptions } from "../core/options.js";
import { type Env, Secrets } from "../core/secrets.js";
import type { LoadedSuite } from "../core/suite.js";
import { RejectedTool } from "../providers/connection.js";
import { Meter } from "../providers/meter.js";
import { Providers } from "../providers/providers.js";
import { findSuite, loadSuite } from "../suite/load.js";
import { withModel } from "../suite/override.js";
import { errorAt } from "../system/locate.js";

/** One run's suite and surroundings. */
export interface Workspace {
  suite: LoadedSuite;
  cwd: string;
  env: Env;
  secrets: Secrets;
  providers: Providers;
  /** Things to tell the user about how the run was set up. */
  notes: string[];
  onClose(cleanup: () => unknown): void;
}

/** Loads the suite, lends it to `work` with the means to call models, and cleans up whatever happens. */
export async function withWorkspace<T>(
  options: RunOptions & { secrets?: Secrets },
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const {
    cwd = process.cwd(),
    env = process.env,
    concurrency = DEFAULTS.concurrency,
    timeout = DEFAULTS.timeout,
  } = options;
  const secrets = options.secrets ?? new Secrets(env);
  const finished = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, finished.signal]) : finished.signal;
  setMaxListeners(0, signal);
  const cleanups: (() => unknown)[] = [];
  let suite: LoadedSuite | undefined;
  try {
    suite = withModel(await loadSuite(findSuite(cwd, options.suite), { env, secrets }), options.model);
    const meter = new Meter(suite.prices, options.maxCost);
    if (suite.agent.kind === "model") meter.requirePrice(suite.agent.model);
    if ("loop" in suite.agent && suite.prices.size === 0) meter.requirePrice("MODEL");
    if (suite.judge) meter.requirePrice(suite.judge.model);
    const providers = new Providers({ env, meter, concurrency, timeoutMs: timeout * 1000, signal });
    return await work({
      suite,
      cwd,
      env,
      secrets,
      providers,
      notes: [],
      onClose: (cleanup) => void cleanups.push(cleanup),
    });
  } catch (error) {
    const where =
      error instanceof RejectedTool && suite?.files.places.get(error.tool ? `tools.${error.tool}` : "tools");
    const [problem = "", remedy = ""] = where ? error.message.split("\n") : [];
    const thrown = where ? errorAt(where, problem, remedy) : error;
    if (thrown instanceof Error) thrown.message = secrets.text(thrown.message);
    throw thrown;
  } finally {
    finished.abort();
    for (const cleanup of cleanups.reverse()) await cleanup();
  }
}
