// Logs are older than the baseline. This finds the files that their requests were made from, and what has become of those.

import type { Baseline } from "../../baseline/types.js";
import { cached, remembered, unique, uniqueBy } from "../../core/collections.js";
import type { LoggedRequest } from "../../core/decision.js";
import type { TextEdit } from "../../core/edit.js";
import { toJson } from "../../core/json.js";
import type { Message } from "../../core/trace.js";
import { broughtUpToDate } from "../../edits/placing/requests.js";
import { kindOfFile } from "../../patch/literals/index.js";
import { bareModelName, namesModelIn, successorOf } from "../../patch/model-swap.js";
import { savedText } from "../../patch/places.js";
import type { ChangedTexts } from "../../patch/rewordings.js";
import { compareTexts } from "../../patch/rewordings.js";
import { textEditsIn } from "../../patch/text-edits.js";
import type { FileVersions } from "../../patch/versions.js";
import { isProseFile } from "../../system/watch/code.js";
import type { Workspace } from "../../workspace/workspace.js";
import { filesMatching, mayHoldTexts } from "../changed-texts.js";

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
  const marks = unique(requests.flatMap(marksOfRequest));
  const files = await filesMatching(marks, ["-F"], workspace);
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
  /** The request as the baseline would send it, as far as its texts and its model can tell. */
  update(request: LoggedRequest): LoggedRequest;
  /** The same for a conversation. */
  updateMessages(messages: Message[]): Message[];
}

/** Some files as the baseline has them, and the step to that from each earlier version, the newest first. */
interface Versions {
  today: { file: string; text: string }[];
  steps: FileVersions[][];
}

async function versionsOf(files: readonly string[], baseline: Baseline | undefined, most?: number): Promise<Versions> {
  const [today = [], ...earlier] = (files.length > 0 && (await baseline?.historyOf?.(files, most))) || [];
  return {
    today: files.map((file, index) => ({ file, text: today[index] ?? "" })),
    steps: earlier.map((texts) =>
      files.map((file, index) => ({ file, before: texts[index] ?? "", after: today[index] ?? "" })),
    ),
  };
}

const namesModelToday = ({ today }: Versions, model: string): boolean =>
  today.some(({ text }) => namesModelIn(text, model));

/**
 * The files that once named a model, such as those of settings. There are none while any file still names it, since
 * the swap may then have been another agent's or a judge's.
 */
async function formerHomesOf(model: string, baseline: Baseline, workspace: Workspace): Promise<Versions> {
  async function homes(when: "now" | "earlier"): Promise<string[]> {
    const files = (await baseline.filesWith?.(bareModelName(model), when)) ?? [];
    return files.filter((file) => mayHoldTexts(file, workspace) && kindOfFile(file) !== "prose");
  }
  const now = await versionsOf(await homes("now"), baseline, 1);
  return namesModelToday(now, model) ? now : versionsOf((await homes("earlier")).slice(0, MOST_SOURCES), baseline);
}

/** `models` are those of the logged requests. */
export async function historyOfSources(
  { files, models }: { files: readonly string[]; models: readonly string[] },
  baseline: Baseline | undefined,
  workspace: Workspace,
): Promise<History> {
  const sources = await versionsOf(files, baseline);
  const compared = new Map<string, ChangedTexts>();
  const editsIn = (step: FileVersions[]): TextEdit[] =>
    textEditsIn(
      step
        .filter(({ before, after }) => before !== after)
        .map(({ file, before, after }) => cached(compared, file + before, () => compareTexts(file, before, after))),
    ).edits;
  // A text that is gone may have gone to a file that is not known.
  const edits = uniqueBy(sources.steps.flatMap(editsIn), ({ id }) => id).filter(({ after }) => after !== "");

  const elsewhere = new Map<string, Versions>();
  for (const model of models)
    if (baseline && !namesModelToday(sources, model))
      elsewhere.set(model, await formerHomesOf(model, baseline, workspace));
  const successors = new Map<string, string>();
  function modelOf(request: LoggedRequest, logged: string): string {
    const marks = marksOfRequest(request);
    return cached(successors, toJson([logged, marks.slice(0, 2)]), () => {
      const steps = namesModelToday(sources, logged) ? [] : [...sources.steps, ...(elsewhere.get(logged)?.steps ?? [])];
      return steps.map((step) => successorOf(logged, { ...request, marks }, step)).find(Boolean) ?? logged;
    });
  }
  return {
    update: (request) => ({
      ...broughtUpToDate(request, edits),
      model: request.model && modelOf(request, request.model),
    }),
    updateMessages: (messages) => broughtUpToDate(messages, edits),
  };
}
