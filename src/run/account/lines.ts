// The change's edits, line by line, each with the probes that sent it.

import type { Definition } from "../../core/agent.js";
import { cached, groupBy, remembered } from "../../core/collections.js";
import { type Edit, editKey } from "../../core/edit.js";
import type { Hunk } from "../../core/hunk.js";
import { digest, isSameJson, toJson } from "../../core/json.js";
import { pathText } from "../../core/text.js";
import { roughly } from "../../core/volatile.js";
import { hunksOf } from "../../edits/hunks.js";
import { editTexts } from "../../edits/texts.js";
import type { Sampler } from "../../sampling/sampler.js";
import { differencesIn } from "../../verdict/causes/differences.js";
import type { Begun, Probe } from "../../verdict/probes/probe.js";
import { NOT_BEGUN } from "../../verdict/probes/trials.js";

/** A text with more edited lines is rewritten, and counts as one edit. */
const MOST_LINES_OF_EDIT = 8;

export interface EditedLine {
  id: string;
  edit: Edit;
  /** None where it is the whole edit. */
  hunks: Hunk[];
  before: string;
  after: string;
  probes: Begun<Probe>[];
}

function isOnSameLine(last: Hunk, next: Hunk): boolean {
  if (toJson(last.path) !== toJson(next.path) || last.kind !== "text" || next.kind !== "text") return false;
  const between = last.text.slice(last.at + last.after.length, next.at);
  const endsLine = [last.before, last.after].some((text) => /\n\s*$/.test(text));
  return /^ *$/.test(between) && !endsLine && ![next.before, next.after].some((text) => /^\s*\n/.test(text));
}

function byLine(hunks: readonly Hunk[]): Hunk[][] {
  const lines: Hunk[][] = [];
  for (const hunk of hunks) {
    const last = lines.at(-1)?.at(-1);
    if (last && isOnSameLine(last, hunk)) lines.at(-1)?.push(hunk);
    else lines.push([hunk]);
  }
  return lines;
}

const wordsOn = (side: "before" | "after", hunks: readonly Hunk[]): string =>
  hunks
    .map((hunk) => (hunk.kind === "text" ? hunk[side].trim() : hunk[side] === undefined ? "" : toJson(hunk[side])))
    .join(" ")
    .trim();

function linesOf(edit: Edit): Omit<EditedLine, "probes">[] {
  const lines = byLine(hunksOf(edit));
  const idOf = (parts: unknown): string => digest(parts).slice(0, 12);
  if (lines.length === 0 || lines.length > MOST_LINES_OF_EDIT) {
    const texts = editTexts(edit);
    // Two agents may each get another model, or another tool of one name.
    const isOwn = edit.part === "added" || edit.part === "model";
    return [{ id: idOf([editKey(edit), isOwn && texts]), edit, hunks: [], ...texts }];
  }
  return lines.map((hunks) => {
    const texts = { before: wordsOn("before", hunks), after: wordsOn("after", hunks) };
    // It stays the same while other lines of its text are edited.
    return { id: idOf([edit.part, "tool" in edit && edit.tool, hunks[0]?.path, texts]), edit, hunks, ...texts };
  });
}

/** The names of the values that a line edits, which the values alone do not tell. */
export function keysOf({ edit, hunks }: EditedLine): string[] | undefined {
  if (edit.part === "params")
    return Object.keys({ ...edit.before, ...edit.after }).filter(
      (key) => !isSameJson(edit.before[key], edit.after[key]),
    );
  const [first] = hunks;
  return first?.kind === "value" ? [pathText(first.path.filter((key) => key !== "properties"))] : undefined;
}

const knowsRequests = ({ base }: Probe): boolean => Boolean(base?.definition || base?.requests?.length);

/**
 * A case that passes has often not needed the baseline. Its report may hold the request, and a model's is made at no cost.
 * No code is started for this.
 */
export async function withBaseRequests(probes: readonly Begun<Probe>[], sampler: Sampler): Promise<Begun<Probe>[]> {
  const byHeads = new Map<unknown, Promise<Definition | undefined>>();
  async function definitionFor(probe: Begun<Probe>): Promise<Definition | undefined> {
    const { head, onBaseline } = probe;
    if (head.offered || head.dependsOnCode || !head.definition) return onBaseline?.kept?.captured;
    const prepared = async (): Promise<Definition | undefined> =>
      (await sampler.sample(probe, [{ probe, of: "base", trials: 0 }])).base?.definition;
    return cached(byHeads, head.definition, prepared);
  }
  return Promise.all(
    probes.map(async (probe) =>
      knowsRequests(probe)
        ? probe
        : ({ ...probe, base: { ...NOT_BEGUN, ...probe.base, definition: await definitionFor(probe) } } as Begun<Probe>),
    ),
  );
}

export const editsSentIn = (probe: Begun<Probe>): Edit[] =>
  differencesIn({ probe, head: probe.head, base: probe.base, shows: () => false }).edits;

/** A line whose digits differ between the sides, and again in each other probe, holds a time or an id, and is no edit. */
function withoutClocks(lines: readonly EditedLine[]): EditedLine[] {
  const ofDigits = lines.filter(({ before, after }) => before !== after && roughly(before) === roughly(after));
  const byChance = [...groupBy(ofDigits, ({ after }) => roughly(after)).values()]
    .filter((same) => same.length > 1 && same.every(({ probes }) => probes.length === 1))
    .flat();
  return lines.filter((line) => !byChance.includes(line));
}

export function editedLinesIn(probes: readonly Begun<Probe>[]): EditedLine[] {
  const byTexts = new Map<string, ReturnType<typeof linesOf>>();
  const linesIn = remembered((edit: Edit) =>
    cached(byTexts, toJson([editKey(edit), editTexts(edit)]), () => linesOf(edit)),
  );
  const sent = probes.flatMap((probe) =>
    editsSentIn(probe)
      .flatMap(linesIn)
      .map((line) => ({ line, probe })),
  );
  return withoutClocks(
    [...groupBy(sent, ({ line }) => line.id).values()].map((same) => ({
      ...same[0].line,
      probes: [...new Set(same.map(({ probe }) => probe))],
    })),
  );
}
