import { cached, groupBy, unique } from "../../core/collections.js";
import type { TextEdit } from "../../core/edit.js";
import type { JsonObject } from "../../core/json.js";
import { asText, isObject } from "../../core/json.js";
import { forRecentTexts } from "../../core/recent.js";
import { type Splice, spliced, withoutOverlaps } from "../../core/splice.js";
import { isMadeFrom, SentText, spliceFor } from "./place.js";
import type { Passage, Stretch } from "./stretches.js";
import { rewriteOf } from "./stretches.js";
import { commonRuns } from "./tokens.js";

// Puts edits of a source's texts into a request, wherever it holds them. A request may be in any vendor's format or in ours.

/** Customers may well say a shorter text that the code has too, as on a button. One with a hole is a template. */
const FEWEST_WORDS_OF_WRAPPER = 9;

type Speaker = "agent" | "user" | "tool" | "model";

function speakerOf({ role, type, functionResponse, toolResult }: JsonObject, outer: Speaker): Speaker {
  const kind = asText(type) ?? "";
  if (role === "assistant" || role === "model" || /_call$|^reasoning$/.test(kind)) return "model";
  if (role === "tool" || /^tool_result$|_output$/.test(kind) || functionResponse || toolResult) return "tool";
  return role === "user" ? "user" : outer;
}

/** An id, a model's name, an address or an encoded file. */
const NO_PROSE = /^[\w+/=:;,.@-]*(?<!\.)$/;

/** Changes each text that the model was told. What it said itself is left as it is. */
function mapTold<T>(value: T, change: (text: string, speaker: Speaker) => string, outer: Speaker = "agent"): T {
  if (typeof value === "string") return (NO_PROSE.test(value) ? value : change(value, outer)) as T;
  const speaker = isObject(value) ? speakerOf(value, outer) : outer;
  if (typeof value !== "object" || value === null || speaker === "model") return value;
  const entries = Object.entries(value).map(([key, item]) => ({ key, item, now: mapTold(item, change, speaker) }));
  if (entries.every(({ item, now }) => item === now)) return value;
  return (
    Array.isArray(value) ? entries.map(({ now }) => now) : Object.fromEntries(entries.map(({ key, now }) => [key, now]))
  ) as T;
}

/** What some edit does to one text. */
interface Placing {
  stretch: Stretch;
  /** Absent if the text has the stretch's passage, and yet no place for it. */
  splice?: Splice;
  /** The text has a user's words inside the edited one. */
  mayWrap: boolean;
}

interface SearchedText {
  sent: SentText;
  placings: WeakMap<TextEdit, Placing[]>;
}

const searchedText = forRecentTexts((text): SearchedText => ({ sent: new SentText(text), placings: new WeakMap() }));

function mayWrap({ hasHole, words, runs }: Passage, sent: SentText): boolean {
  const isTemplate = hasHole || words >= FEWEST_WORDS_OF_WRAPPER;
  return isTemplate && 2 * commonRuns(runs, sent.runs) > runs.size;
}

function placingsOf(edit: TextEdit, sent: SentText): Placing[] {
  if (edit.isOfExamples) return [];
  const rewrite = rewriteOf(edit);
  const sentPassages = unique(rewrite.stretches.map(({ passage }) => passage)).filter((one) => isMadeFrom(sent, one));
  const stretches = rewrite.stretches.filter(({ passage }) => sentPassages.includes(passage));
  if (stretches.length === 0) return [];
  if (edit.rivals?.some((rival) => sent.isRatherFrom(rival, edit.before))) return [];
  return stretches.map((stretch) => ({
    stretch,
    splice: spliceFor(rewrite, stretch, sent),
    mayWrap: mayWrap(stretch.passage, sent),
  }));
}

/** The stretches whose passages a request `holds`, and those of them that were `placed`. */
export type StretchesSeen = Record<"holds" | "placed", Set<Stretch>>;

type Chooser = (fitting: TextEdit[], sent: SentText) => TextEdit[];

/** `choose` picks among the edits that one text has a place for. */
function rewritten<T>(request: T, edits: readonly TextEdit[], choose: Chooser): { request: T } & StretchesSeen {
  const seen: StretchesSeen = { holds: new Set(), placed: new Set() };
  // Where the agent itself says a text, a user who says it too is only quoting.
  const ofAgent = new Set<TextEdit>();
  function rewrite(text: string, speaker: Speaker): string {
    const { sent, placings } = searchedText(text);
    const placingsFor = (edit: TextEdit): Placing[] =>
      cached(placings, edit, () => placingsOf(edit, sent)).filter(
        ({ mayWrap }) => speaker !== "user" || (mayWrap && !ofAgent.has(edit)),
      );
    for (const { stretch } of edits.flatMap(placingsFor)) seen.holds.add(stretch);
    const fitting = edits.filter((edit) => placingsFor(edit).some(({ splice }) => splice));
    if (speaker === "agent") for (const edit of fitting) ofAgent.add(edit);
    const chosen = choose(fitting, sent).flatMap(placingsFor);
    const made = withoutOverlaps(chosen.flatMap(({ splice }) => splice ?? []));
    for (const { stretch, splice } of chosen)
      if (made.some((one) => one.start === splice?.start && one.text === splice.text)) seen.placed.add(stretch);
    return spliced(text, made);
  }
  if (edits.length === 0) return { request, ...seen };
  const told = mapTold(request, (text, speaker) => (speaker === "user" ? text : rewrite(text, speaker)));
  return { request: mapTold(told, (text, speaker) => (speaker === "user" ? rewrite(text, speaker) : text)), ...seen };
}

const ALL: Chooser = (fitting) => fitting;

/** It is the very same value if no edit has a place in it. */
export const withTexts = <T>(request: T, edits: readonly TextEdit[] = []): T => rewritten(request, edits, ALL).request;

export const stretchesSeenIn = (request: unknown, edits: readonly TextEdit[]): StretchesSeen =>
  rewritten(request, edits, ALL);

/** The edits of which `some` or `every` part has a place in the request. */
export function placedIn(request: unknown, edits: readonly TextEdit[], parts: "some" | "every" = "some"): TextEdit[] {
  const { placed } = rewritten(request, edits, ALL);
  return edits.filter((edit) => rewriteOf(edit).stretches[parts]((stretch) => placed.has(stretch)));
}

/** Of the older versions of each text, the one that fits best, unless today's fits as well. */
const likeliestVersions: Chooser = (fitting, sent) =>
  [...groupBy(fitting, ({ after }) => after)].flatMap(([after, versions]) => {
    const [best] = versions.toSorted((a, b) => sent.fitOf(b.before) - sent.fitOf(a.before));
    return best && sent.fitOf(best.before) > sent.fitOf(after) ? best : [];
  });

/** `history` leads from each older version of a text to today's, the newest first. */
export function broughtUpToDate<T>(request: T, history: readonly TextEdit[]): T {
  const updated = rewritten(request, history, likeliestVersions).request;
  // A rule that went from one text to another is only missed in its new place once it has left the old one.
  return updated === request ? request : rewritten(updated, history, likeliestVersions).request;
}
