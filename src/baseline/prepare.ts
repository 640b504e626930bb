import { delimiter, dirname, join, relative } from "node:path";
import { startAgent } from "../agents/start.js";
import { type Agent, unavailable } from "../agents/types.js";
import type { Workspace } from "../agents/workspace.js";
import { once } from "../core/collections.js";
import type { LoadedSuite, Program } from "../core/suite.js";
import { asUngraded, type Ungraded, ungraded } from "../core/trace.js";
import { digestFiles, lockfilesAbove } from "../system/code.js";
import { isInside } from "../system/paths.js";

const SETUP_TIMEOUT_MS = 20 * 60_000;

function lockfilesDiffer(suite: LoadedSuite, repository: string, root: string): boolean {
  return [suite.file, ...suite.files.code]
    .filter((file) => isInside(root, file))
    .some((file) => {
      const [theirs, ours] = [dirname(file), join(repository, relative(root, dirname(file)))];
      return digestFiles(root, lockfilesAbove(theirs)) !== digestFiles(repository, lockfilesAbove(ours));
    });
}

/** The baseline's agent in its own checkout. Its setup runs when it is first needed. */
export async function agentInCheckout(
  suite: LoadedSuite,
  repository: string,
  root: string,
  workspace: Workspace,
): Promise<Agent> {
  const { program, setup } = suite.files;
  if (!program) return startAgent(suite, workspace);
  // An absolute path into the repository would run the change's code as the baseline's.
  const move = (path: string): string => `${path}/`.replaceAll(`${repository}/`, `${root}/`).slice(0, -1);
  const PYTHONPATH = workspace.env.PYTHONPATH?.split(delimiter).map(move).join(delimiter);
  const moved = ({ argv, cwd }: Program): Program => ({ cwd, argv: argv.map(move), env: { PYTHONPATH } });
  const agent = await startAgent({ ...suite, files: { ...suite.files, program: moved(program) } }, workspace);
  const ready = once(async (): Promise<Ungraded | undefined> => {
    if (!setup)
      return lockfilesDiffer(suite, repository, root)
        ? ungraded(
            "rejected",
            "Its lockfile differs from the change's, and it has no agent.setup to install its dependencies.",
          )
        : undefined;
    const { runProcess } = await import("../system/process.js");
    const { env, providers } = workspace;
    return runProcess({
      ...moved(setup),
      env,
      input: "",
      timeoutMs: SETUP_TIMEOUT_MS,
      signal: providers.options.signal,
      title: "Its agent.setup",
    }).then(() => undefined, asUngraded);
  });
  return {
    ...agent,
    async prepare(testCase, paraphrase) {
      const why = await ready();
      return why ? unavailable(why) : agent.prepare(testCase, paraphrase);
    },
  };
}
