// What a change does to the texts in some files, as edits that can be put into a logged request.

import { groupBy, uniqueBy } from "../core/collections.js";
import type { TextEdit } from "../core/edit.js";
import type { TextChange } from "../core/hunk.js";
import { undoChanges } from "../core/hunk.js";
import { digest } from "../core/json.js";
import { rewriteOf } from "../edits/placing/stretches.js";
import { commonRuns, isWord, templateRuns, templateTokens } from "../edits/placing/tokens.js";
import { textChanges, wordLikeness } from "../edits/text-changes.js";
import type { ChangedTexts, PlacedText } from "./rewordings.js";

/** For taking a new text for an old one's successor: where it stands in its place, anywhere else, and in two parts. */
const LEAST_LIKENESS = { inPlace: 0.3, elsewhere: 0.5, inTwo: 0.7 };
/** Beyond this many pairs, texts are only paired where they stand. */
const MOST_COMPARED = 20_000;

type Stretch = ChangedTexts["texts"]["changed"][number];

/** A text that only one side has. */
interface Loose extends PlacedText {
  changed: ChangedTexts;
  stretch: Stretch;
}

interface OldAndNew {
  old?: Loose;
  now?: Loose;
}

function paired(gone: readonly Loose[], come: readonly Loose[]): OldAndNew[] {
  const isFew = gone.length * come.length <= MOST_COMPARED;
  const scored = gone.flatMap((old) =>
    (isFew ? come : []).flatMap((now) => {
      const score = wordLikeness(old.text, now.text);
      return score >= LEAST_LIKENESS[old.stretch === now.stretch ? "inPlace" : "elsewhere"] ? { old, now, score } : [];
    }),
  );
  const successors = new Map<Loose, Loose>();
  const left = new Set(come);
  for (const { old, now } of scored.sort((a, b) => b.score - a.score))
    if (!successors.has(old) && left.delete(now)) successors.set(old, now);
  for (const old of gone.filter((text) => !successors.has(text))) {
    const now = [...left].find(({ stretch }) => stretch === old.stretch);
    if (now && left.delete(now)) successors.set(old, now);
  }
  return [...gone.map((old) => ({ old, now: successors.get(old) })), ...[...left].map((now) => ({ now }))];
}

const hasWords = (text: string): boolean => templateTokens(text).some(isWord);

const isRestructured = ({ old, now }: OldAndNew): boolean =>
  [old, now].some((text) => text?.changed.changesCode || text?.changed.isAddedOrRemoved);

export interface ReadEdits {
  edits: TextEdit[];
  /** The sentences that went to another text along with a change of code, which may well still send them. */
  moved: Set<string>;
}

/** Code between two literals may cut a sentence, so that each has only a part of it. */
function isCutInTwo({ before, after }: TextChange, other: TextChange): boolean {
  const parts = [after, other.after];
  const ofBoth = wordLikeness(before, parts.join(" "));
  return ofBoth >= LEAST_LIKENESS.inTwo && parts.every((part) => wordLikeness(before, part) < ofBoth);
}

/** Code that is refactored splits and joins its texts. So a sentence that goes to another text is left where it was. */
function withoutMoves(pairs: readonly OldAndNew[], moved: Set<string>): Map<OldAndNew, string> {
  const changes = pairs.flatMap((pair) =>
    textChanges(pair.old?.text ?? "", pair.now?.text ?? "").map((change) => ({ pair, change })),
  );
  const added = changes.filter(({ change }) => hasWords(change.after));
  const removed = changes.filter(({ change }) => hasWords(change.before));
  const undone = new Map<TextChange, TextChange>();
  for (const from of removed.length * added.length <= MOST_COMPARED ? removed : []) {
    const { before } = from.change;
    const likeness = ({ after }: TextChange): number => wordLikeness(before, after);
    const elsewhere = added.filter(
      ({ pair }) => pair !== from.pair && (isRestructured(pair) || isRestructured(from.pair)),
    );
    if (elsewhere.some(({ change }) => isCutInTwo(from.change, change))) {
      undone.set(from.change, from.change);
      continue;
    }
    const [to] = elsewhere
      .filter(({ change }) => likeness(change) >= LEAST_LIKENESS.elsewhere && likeness(change) > likeness(from.change))
      .sort((a, b) => likeness(b.change) - likeness(a.change));
    if (!to) continue;
    const words = to.change.after.trim();
    if (words === before.trim()) moved.add(words.replace(/\s+/g, " "));
    undone.set(from.change, { ...from.change, before: before.replace(before.trim(), () => words) });
    if (!undone.has(to.change)) undone.set(to.change, to.change);
  }
  const byPair = groupBy(changes, ({ pair }) => pair);
  const afterOf = (pair: OldAndNew): string =>
    undoChanges(pair.now?.text ?? "", byPair.get(pair)?.flatMap(({ change }) => undone.get(change) ?? []) ?? []);
  return new Map(pairs.map((pair) => [pair, afterOf(pair)]));
}

function rivalsOf({ text, changed }: Loose): string[] {
  const runs = templateRuns(text);
  return changed.texts.kept.filter((other) => 3 * commonRuns(templateRuns(other), runs) >= runs.size);
}

/** A text that is new altogether is no edit, since nothing tells where a request would have it. */
export function textEditsIn(files: readonly ChangedTexts[]): ReadEdits {
  const stretches = files.flatMap((changed) => changed.texts.changed.map((stretch) => ({ changed, stretch })));
  const gone = stretches.flatMap((at) =>
    at.stretch.old.map((text) => ({ ...at, text, location: at.stretch.location })),
  );
  const come = stretches.flatMap((at) => at.stretch.now.map((placed) => ({ ...at, ...placed })));
  const moved = new Set<string>();
  const afters = withoutMoves(paired(gone, come), moved);
  const edits = [...afters].flatMap(([{ old, now }, after]): TextEdit[] => {
    if (!old || !/\s|\P{ASCII}|\.$/u.test(old.text)) return [];
    const { location } = now ?? old;
    const id = digest([old.text, after]).slice(0, 12);
    return [{ part: "text", id, before: old.text, after, location, rivals: rivalsOf(old) }];
  });
  const real = edits.filter((edit) => rewriteOf(edit).stretches.length > 0);
  return { edits: uniqueBy(real, ({ id }) => id), moved };
}
