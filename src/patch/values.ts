// The short values that a change edits under a name, as in `limit: 100`. They fill templates' holes and requests' settings.

import { parse } from "node:path";
import { groupBy, remembered, unique } from "../core/collections.js";
import type { LoggedRequest } from "../core/decision.js";
import type { TextEdit } from "../core/edit.js";
import { digest, type JsonObject, tryParseJson } from "../core/json.js";
import { wordsOf } from "../core/similarity.js";
import { spliced } from "../core/splice.js";
import { type Token, templateTokens } from "../edits/placing/tokens.js";
import { locationIn } from "../system/files/locate.js";
import { namesInHole } from "./holes.js";
import { kindOfFile } from "./literals/index.js";
import { namesModelIn } from "./model-swap.js";
import { differences } from "./rewordings.js";
import { bestNamed, holdsMark, placesOfSender, type Sender } from "./senders.js";
import { type FileVersions, oldTextsIn } from "./versions.js";

const NAME = String.raw`\b(?<name>[a-z_]\w*)["']?(?: *: *\w+(?= *=))? *(?::=|[:=]) *`;
const QUOTED = String.raw`(?<quote>["'])(?<text>[^"'\\\n{}$]+)\k<quote>`;
/** Anything else that follows would make it a part of some expression. */
const END = String.raw`(?=[ \t]*(?:[,;)}#]|//|$))`;
const namedValues = (bare: string): RegExp => new RegExp(`${NAME}(?:${QUOTED}|(?<bare>${bare}))${END}`, "gi");
const IN_CODE = namedValues(String.raw`-?\d[\d_.]*|true|false`);
const IN_DATA = namedValues(String.raw`-?\w[\w .-]*?`);
const LINE = /.+/g;

/** A longer value is a text, which is found by its own words. */
const MOST_WORDS = 2;
const LONGEST_FILE = 100_000;

interface Written {
  /** The same in each language's way of writing names. */
  name: string;
  value: string;
  offset: number;
}

/** A value as the old version of a file has it, and what the new one has in its place if that is another. */
interface Naming extends Written {
  source: FileVersions;
  successor?: Written;
}

export const plainName = (name: string): string => name.replaceAll("_", "").toLowerCase();

/** A longer file is a table of data. */
export const mayHoldSettings = (text: string): boolean => text.length <= LONGEST_FILE;

/** For each line, its values. */
function valuesIn(file: string, text: string): Written[][] {
  const pattern = kindOfFile(file) === "code" ? IN_CODE : IN_DATA;
  return [...text.matchAll(LINE)].map(({ 0: line, index: start }) =>
    [...line.matchAll(pattern)].map(({ groups = {}, index }) => ({
      name: plainName(groups.name ?? ""),
      value: groups.text ?? groups.bare?.replace(/(?<=^-?\d[\d_]*)_/g, "") ?? "",
      offset: start + index,
    })),
  );
}

/** By name. */
const namingsIn = remembered((source: FileVersions): Map<string, Naming[]> => {
  const { file, before, after } = source;
  if (![before, after].every(mayHoldSettings)) return new Map();
  const old = valuesIn(file, before);
  const now = valuesIn(file, after);
  const byName = (values: Written[][], lines: number[]): Map<string, Written[]> =>
    groupBy(
      lines.flatMap((line) => values[line] ?? []),
      ({ name }) => name,
    );
  const successors = new Map<Written, Written | undefined>();
  for (const stretch of differences(before.match(LINE) ?? [], after.match(LINE) ?? [])) {
    const come = byName(now, stretch.now);
    for (const [name, gone] of byName(old, stretch.old)) {
      const others = come.get(name) ?? [];
      for (const [nth, written] of others.length === gone.length ? gone.entries() : [])
        if (others[nth]?.value !== written.value) successors.set(written, others[nth]);
    }
  }
  const namings = old.flat().map((written) => ({ ...written, source, successor: successors.get(written) }));
  return groupBy(namings, ({ name }) => name);
});

const namingsOf = (name: string, files: readonly FileVersions[]): Naming[] =>
  files.flatMap((source) => namingsIn(source).get(plainName(name)) ?? []);

export const editedValuesIn = (files: readonly FileVersions[]): Naming[] =>
  files
    .filter(({ before, after }) => before !== after)
    .flatMap((source) => [...namingsIn(source).values()].flat().filter(({ successor }) => successor));

/** Two places may have one name and value for different things, so an edit of just one of them tells nothing. */
function agreedAmong(namings: readonly Naming[]): Naming | undefined {
  return unique(namings.map(({ successor }) => successor?.value)).length === 1 ? namings[0] : undefined;
}

type Template = ReturnType<typeof oldTextsIn>[number];

/** In code, a hole that the language fills is read as `{name}`, so a sign before it is a part of the text. */
const signBefore = ({ key }: Token, { source }: Template): number =>
  Number(kindOfFile(source.file) === "code" && /^[$#]\{/.test(key));

function editsOfHoles(template: Template, name: string, holes: Token[], files: readonly FileVersions[]): TextEdit[] {
  const filledWith = (text: string): string =>
    spliced(
      template.text,
      holes.map((hole) => ({ start: hole.start + signBefore(hole, template), end: hole.end, text })),
    );
  const words = wordsOf([parse(template.source.file).name, ...holes.map(({ key }) => key)].join(" "));
  const byValue = [...groupBy(namingsOf(name, files), ({ value }) => value)];
  return byValue.flatMap(([value, namings]) => {
    if (value.split(" ").length > MOST_WORDS || !namings.some(({ successor }) => successor)) return [];
    const { source, successor } = agreedAmong(bestNamed(words, namings)) ?? {};
    if (!source || !successor) return [];
    const before = filledWith(value);
    const after = filledWith(successor.value);
    const location = locationIn(source.file, source.after, successor.offset);
    return { part: "text", id: digest([before, after]).slice(0, 12), before, after, location };
  });
}

/**
 * For each value that the `files` edit, the texts of the `sources` that have a hole of its name. Such an edit has a
 * place only in a request that holds the old value there, which shows that the hole is filled with it.
 */
export function editsOfValues(files: readonly FileVersions[], sources: readonly FileVersions[]): TextEdit[] {
  if (editedValuesIn(files).length === 0) return [];
  return sources.flatMap(oldTextsIn).flatMap((template) => {
    const holes = templateTokens(template.text).filter(({ isHole }) => isHole);
    return unique(holes.flatMap(({ key }) => namesInHole(key))).flatMap((name) => {
      const named = holes.filter(({ key }) => namesInHole(key).includes(name));
      return editsOfHoles(template, name, named, files);
    });
  });
}

/** Python writes `True`, and a log may have 1 where a file has 1.0. */
const settingOf = (value: string): unknown =>
  tryParseJson(value.replace(/^(True|False)$/, (word) => word.toLowerCase())) ?? value;

/** A request's settings, such as its temperature, as the change has them. Only a file with its prompt or its model counts. */
export function editedParams(
  { params, model = "" }: LoggedRequest,
  sender: Sender,
  files: readonly FileVersions[],
): JsonObject {
  const mayBeOwn = remembered(
    (source: FileVersions) => holdsMark(source, sender.marks) || namesModelIn(source.before, model),
  );
  const entries = Object.entries(params).map(([key, logged]) => {
    const namings = namingsOf(key, files).filter(({ value }) => settingOf(value) === logged);
    if (!namings.some(({ successor }) => successor)) return [key, logged];
    const own = namings.filter(({ source }) => mayBeOwn(source));
    const successor = agreedAmong(placesOfSender(sender, own, files))?.successor;
    const now = successor && settingOf(successor.value);
    return [key, typeof now === typeof logged ? now : logged];
  });
  return Object.fromEntries(entries);
}
