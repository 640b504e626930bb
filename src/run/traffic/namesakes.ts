// An edited model or value may be another agent's, or none's. That shows only beside the files that still have the old one.

import { unique } from "../../core/collections.js";
import type { LoggedRequest } from "../../core/decision.js";
import { escapeRegExp } from "../../core/text.js";
import { bareModelName, namesModelIn } from "../../patch/model-swap.js";
import { editedValuesIn, mayHoldSettings, plainName } from "../../patch/values.js";
import { type FileVersions, leftAlone } from "../../patch/versions.js";
import type { Workspace } from "../../workspace/workspace.js";
import { filesMatching, mayHoldTexts } from "../changed-texts.js";

const MOST_PATTERNS = 50;
const MOST_FILES = 30;

/** `sources` hold the texts of the requests. */
export async function namesakesOf(
  changed: readonly FileVersions[],
  sources: readonly FileVersions[],
  requests: readonly LoggedRequest[],
  workspace: Workspace,
): Promise<FileVersions[]> {
  const settings = requests.flatMap(({ params }) => Object.keys(params));
  const used = plainName([...sources.map(({ before }) => before), ...settings].join());
  const values = editedValuesIn(changed).filter(({ name }) => used.includes(name));
  const models = unique(requests.flatMap(({ model }) => model ?? []));
  const patterns = unique([
    ...models
      .filter((model) => changed.some(({ before }) => namesModelIn(before, model)))
      .map((model) => escapeRegExp(bareModelName(model))),
    ...values.map(({ name, value }) => `${[...name].join("_?")}.{1,24}${escapeRegExp(value)}`),
  ]);
  const files = await filesMatching(patterns.slice(0, MOST_PATTERNS), ["-i", "-E"], workspace);
  const own = files.filter((file) => mayHoldTexts(file, workspace)).slice(0, MOST_FILES);
  return own.map(leftAlone).filter(({ before }) => mayHoldSettings(before));
}
