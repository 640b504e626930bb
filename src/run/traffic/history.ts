// Logs are older than the baseline. This finds the files that their requests were made from, and what has become of those.

import { dirname, join } from "node:path";
import { suiteFilesOf } from "../../baseline/changes.js";
import type { Baseline } from "../../baseline/types.js";
import { cached, remembered, unique, uniqueBy } from "../../core/collections.js";
import type { LoggedRequest } from "../../core/decision.js";
import type { TextEdit } from "../../core/edit.js";
import { toJson } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { broughtUpToDate } from "../../edits/placing/requests.js";
import type { FileVersions } from "../../patch/model-swap.js";
import { namesModelIn, successorOf } from "../../patch/model-swap.js";
import { savedText } from "../../patch/places.js";
import type { ChangedTexts } from "../../patch/rewordings.js";
import { compareTexts } from "../../patch/rewordings.js";
import { textEditsIn } from "../../patch/text-edits.js";
import { gitList, repositoryRoot } from "../../system/git.js";
import { isProseFile } from "../../system/watch/code.js";
import type { Workspace } from "../../workspace/workspace.js";
import { mayHoldTexts } from "../changed-texts.js";

const MOST_SOURCES = 30;
const FEWEST_OWN_MARKS = 2;
const MARKS_OF_TEXT = 12;
const MARK = /[\p{L}\p{N}][\p{L}\p{N} ]{16,38}[\p{L}\p{N}]/gu;

/** Words that the source of a request is likely to have, the surest first. */
export const marksOfRequest = remembered(({ agent, system = "", tools = [] }: LoggedRequest): string[] => {
  const spread = (text = ""): string[] => {
    const marks = text.match(MARK) ?? [];
    return marks.filter((_, index) => index % Math.ceil(marks.length / MARKS_OF_TEXT) === 0);
  };
  const ofTools = tools.flatMap(({ description }) => spread(description).slice(0, 1));
  return [...(agent ? [`"${agent}"`] : []), ...spread(system), ...ofTools];
});

/** The files of the change's tree that hold some text of these requests. */
export async function sourcesOfRequests(requests: readonly LoggedRequest[], workspace: Workspace): Promise<string[]> {
  const root = repositoryRoot(dirname(workspace.suite.file));
  const marks = unique(requests.flatMap(marksOfRequest));
  const input = marks.join("\n");
  if (!root || input === "") return [];
  const logs = suiteFilesOf(workspace.suite);
  // git fails if nothing matches.
  const paths = await gitList(root, ["grep", "-I", "-l", "-z", "-F", "-f", "-"], { input }).catch(() => []);
  const files = paths.map((path) => join(root, path)).filter((file) => !logs.has(file));
  const sources = files.filter((file) => mayHoldTexts(file, workspace)).slice(0, MOST_SOURCES);
  // A manual or a notebook may quote a prompt, but where nothing else has the words, it is the prompt.
  const texts = sources.map(savedText);
  const lacking = marks.filter((mark) => !texts.some((text) => text.includes(mark)));
  const isOnlySource = (file: string): boolean => {
    const text = isProseFile(file) || file.endsWith(".ipynb") ? savedText(file) : "";
    return lacking.filter((mark) => text.includes(mark)).length >= FEWEST_OWN_MARKS;
  };
  return [
    ...sources,
    ...files
      .filter((file) => !sources.includes(file))
      .slice(0, MOST_SOURCES)
      .filter(isOnlySource),
  ];
}

export interface History {
  /** Each file as the baseline has it. */
  files: { file: string; text: string }[];
  /** The request as the baseline would send it, as far as its texts and its model can tell. */
  update(request: LoggedRequest): LoggedRequest;
  /** The same for a conversation. */
  updateMessages(messages: Message[]): Message[];
}

export async function historyOfSources(sources: readonly string[], baseline: Baseline | undefined): Promise<History> {
  const [today = [], ...earlier] = (sources.length > 0 && (await baseline?.historyOf?.(sources))) || [];
  const compared = new Map<string, ChangedTexts>();
  const steps = earlier.map((texts) =>
    sources.map((file, index) => ({ file, before: texts[index] ?? "", after: today[index] ?? "" })),
  );
  const editsIn = (step: FileVersions[]): TextEdit[] =>
    textEditsIn(
      step
        .filter(({ before, after }) => before !== after)
        .map(({ file, before, after }) => cached(compared, file + before, () => compareTexts(file, before, after))),
    ).edits;
  // A text that is gone may have gone to a file that is not known.
  const edits = uniqueBy(steps.flatMap(editsIn), ({ id }) => id).filter(({ after }) => after !== "");
  const models = new Map<string, string>();
  function modelOf(request: LoggedRequest, logged: string): string {
    const marks = marksOfRequest(request);
    const successor = (): string | undefined => steps.map((step) => successorOf(logged, marks, step)).find(Boolean);
    return cached(models, toJson([logged, marks.slice(0, 2)]), () =>
      today.some((text) => namesModelIn(text, logged)) ? logged : (successor() ?? logged),
    );
  }
  return {
    files: sources.map((file, index) => ({ file, text: today[index] ?? "" })),
    update: (request) => ({
      ...broughtUpToDate(request, edits),
      model: request.model && modelOf(request, request.model),
    }),
    updateMessages: (messages) => broughtUpToDate(messages, edits),
  };
}
