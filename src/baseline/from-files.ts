import { dirname } from "node:path";
import { startAgent } from "../agents/start.js";
import type { LoadedAndStarted } from "../agents/stored.js";
import { failingWith, ONLY_ONE_DEPLOYMENT } from "../agents/types.js";
import { InputError } from "../core/errors.js";
import type { Program } from "../core/suite.js";
import { ungraded } from "../core/trace.js";
import { ungradedText } from "../report/words/obstacles.js";
import { quotingOthers } from "../report/words/quote.js";
import { loadSuite } from "../suite/load.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Baseline } from "./types.js";

export type Title = Pick<Baseline, "label" | "ref">;

/** The baseline has no cases that can be read. That must not block the change that repairs them. */
export class Unusable extends Error {}

const firstLineOf = (error: Error): string => error.message.split("\n")[0] ?? "";

export async function unlessUnusable<T>(read: () => T | Promise<T>, shorten: (text: string) => string): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof InputError
      ? new Unusable(`its suite does not load (${shorten(firstLineOf(error))})`)
      : error;
  }
}

/** How a suite that lies in a checkout is run, and spoken of. */
interface InCheckout {
  shorten(text: string): string;
  move(program: Program): Program;
}

const IN_PLACE: InCheckout = { shorten: (text) => text, move: (program) => program };

export async function loadFiles(
  file: string,
  workspace: Workspace,
  { shorten, move } = IN_PLACE,
): Promise<LoadedAndStarted> {
  const suite = await unlessUnusable(() => loadSuite(file, { ...workspace, lenient: true }), shorten);
  const withoutAgent = (error: InputError): LoadedAndStarted => {
    const remedy = "If git ignores a file that it needs, add an agent.setup that makes it.";
    const why = ungraded("unprepared", "Its agent does not load.", { quote: shorten(firstLineOf(error)), remedy });
    const said = ungradedText(why, quotingOthers({ ...workspace, suite }));
    workspace.notes.push(`Only the baseline's cases are compared with. ${said}`);
    return { suite, agent: failingWith(why) };
  };
  const { failure, program } = suite.files;
  if (failure) return withoutAgent(failure);
  if (!suite.abilities.canRunBaseline) return { suite, agent: ONLY_ONE_DEPLOYMENT };
  try {
    const files = { ...suite.files, program: program && move(program) };
    return { suite, agent: await startAgent({ ...suite, files }, workspace) };
  } catch (error) {
    if (error instanceof InputError) return withoutAgent(error);
    throw error;
  }
}

/** A suite file beside the change's shares its code. */
export const fromFiles = (title: Title, { suite, agent }: LoadedAndStarted): Baseline & LoadedAndStarted => ({
  ...title,
  suite,
  judgeAccess: suite.files.judge?.access,
  samples: new Map(),
  hasSameCode: true,
  hasSameSettings: true,
  changedCode: async () => [],
  folder: async () => dirname(suite.file),
  agent,
});
