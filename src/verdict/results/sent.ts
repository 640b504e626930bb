// Which of a change's rewordings the trials put to the model.

import type { Definition } from "../../core/agent.js";
import { cached, remembered, uniqueBy } from "../../core/collections.js";
import { sortKey } from "../../core/decision.js";
import type { JsonObject } from "../../core/json.js";
import { asList, mapLeaves } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { type Found, holds, type Phrase, PhraseFinder, type Rewording } from "../../edits/phrases.js";
import { placedIn, withTexts } from "../../edits/placing/requests.js";
import type { Probe } from "../probes/probe.js";

/** Fewer words than this may stand in a conversation by chance. */
export const FEWEST_TELLING_WORDS = 3;

/** What the two sides were seen to send for one case or decision. */
export interface Sending {
  head: readonly Definition[];
  base: readonly Definition[];
  /** The tools of each side's first request, which are known even where the trials were taken from an earlier run. */
  offered?: readonly Tool[];
  /** What the conversation so far tells the model. Both sides are given it as it was logged or written. */
  replayed: readonly string[];
  /** A decision's, by `sortKey`. */
  sort?: string;
  /** The change's side is the baseline's with edits put in, so what both send is an edit that found no place. */
  isMadeByEdits?: boolean;
  /** The texts of which each edit found its place, in both versions. Both sides send a sentence that only moved in them. */
  placed?: readonly string[];
}

const NO_REQUEST: Definition = { provider: "", model: "", params: {}, tools: [] };

export function sendingOf(probe: Probe): Sending {
  const { head, base, onBaseline, scene } = probe;
  const ofBaseline = [...asList(base?.definition ?? onBaseline?.kept?.captured), ...(base?.requests ?? [])];
  const { request, edits, opening } = scene;
  const told = opening.filter(({ role }) => role !== "assistant");
  const edited = told.filter((message) => request || withTexts(message, edits) !== message);
  const conversation = edited.length > 0 ? [{ ...NO_REQUEST, frame: { messages: edited } as JsonObject }] : [];
  return {
    head: withTexts([...asList(head?.definition), ...(head?.requests ?? []), ...conversation], edits),
    base: [...(ofBaseline.length > 0 ? ofBaseline : (onBaseline?.requests ?? [])), ...conversation],
    offered: [...(head?.offered ?? []), ...(base?.offered ?? [])],
    sort: probe.kind === "decision" ? sortKey(probe.decision.sort) : undefined,
    replayed: told.flatMap((message) => (edited.includes(message) ? [] : message.text)),
    isMadeByEdits: conversation.length > 0,
    placed: placedIn([request, opening], edits ?? [], "every").flatMap(({ before, after }) => [before, after]),
  };
}

export const toolsSentIn = ({ head, base, offered = [] }: Sending): Tool[] => [
  ...offered,
  ...[...head, ...base].flatMap(({ tools }) => tools),
];

/** The phrases by which a log shows that it holds the text which is reworded. A new sentence is in no log. */
export const marksOf = ({ side, phrase, around }: Rewording): Phrase[] =>
  [...(side === "base" ? [phrase] : []), ...around].filter(({ words }) => words >= FEWEST_TELLING_WORDS);

const ownRunsOf = ({ phrase, rivals }: Rewording): string[] =>
  phrase.runs.filter((run) => !rivals.some(({ runs }) => runs.includes(run)));

/** A sentence much like it is not enough: the text must have the very words that tell it from its rivals. */
function holdsExactly(found: Found, rewording: Rewording): boolean {
  const own = ownRunsOf(rewording);
  return holds(found, rewording.phrase) && (own.length === 0 || own.some((run) => found.has(run)));
}

/** For a request that was made by putting edits in: whether this one is seen to be missing from it. */
function wasNotPlaced({ head, base = head, placed }: Seen, rewording: Rewording): boolean {
  const own = ownRunsOf(rewording);
  return own.length > 0 && own.every((run) => head.has(run) && base.has(run) && !placed.has(run));
}

interface Seen {
  head: Found;
  /** Absent if the baseline did not have to be started. */
  base?: Found;
  replayed: Found;
  placed: Found;
  sort?: string;
  isMadeByEdits?: boolean;
}

/** The model is shown the log's copy of that text, whatever the change has made of it. */
const isMaskedIn = ({ replayed }: Seen, rewording: Rewording): boolean =>
  marksOf(rewording).some((mark) => holds(replayed, mark));

function isSentIn(seen: Seen, rewording: Rewording): boolean {
  const { side, phrase, around, rivals } = rewording;
  const own = seen[side];
  if (seen.isMadeByEdits && wasNotPlaced(seen, rewording)) return false;
  if (!own) return [...around, ...rivals].some((other) => holds(seen.head, other));
  // A line that is all filled in, or a template's condition, has no words of its own.
  if (phrase.runs.length === 0) return around.some((other) => holds(own, other));
  if (!holdsExactly(own, rewording)) return false;
  const other = seen[side === "head" ? "base" : "head"];
  // What both sides send may come from another text with the same sentence, as when two agents share a rule.
  const mayBeCopy = other !== undefined && holdsExactly(other, rewording) && around.length > 0;
  return !mayBeCopy || around.some((neighbour) => holds(own, neighbour));
}

/** A decision speaks only for its own sort, where the log's copy hides the edit from some. */
function isSent(all: readonly Seen[], rewording: Rewording): boolean {
  const masked = all.filter((seen) => isMaskedIn(seen, rewording));
  const sorts = all.flatMap((seen) => (!masked.includes(seen) && isSentIn(seen, rewording) ? [seen.sort] : []));
  return sorts.length > 0 && masked.every(({ sort }) => sorts.includes(sort));
}

/** The rewordings that one of these took to the model. */
export function sentAmong<R extends Rewording>(rewordings: readonly R[], sendings: readonly Sending[]): R[] {
  if (rewordings.length === 0) return [];
  const finder = new PhraseFinder(rewordings.flatMap(({ phrase, around, rivals }) => [phrase, ...around, ...rivals]));
  const byText = new Map<string, string[]>();
  const runsInText = (text: string): string[] => cached(byText, text, () => [...finder.runsIn(text)]);
  const runsInRequest = remembered(({ model, system, frame, tools, params }: Definition): string[] => {
    const runs: string[][] = [];
    mapLeaves([model, system, frame, tools, params], (leaf) => runs.push(runsInText(String(leaf))));
    return runs.flat();
  });
  const seen = sendings.map(
    ({ head, base, replayed, placed = [], sort, isMadeByEdits }): Seen => ({
      sort,
      isMadeByEdits,
      head: new Set(head.flatMap(runsInRequest)),
      base: base.length > 0 ? new Set(base.flatMap(runsInRequest)) : undefined,
      replayed: new Set(replayed.flatMap(runsInText)),
      placed: new Set(placed.flatMap(runsInText)),
    }),
  );
  // Thousands of cases may send the same.
  const kinds = uniqueBy(seen, ({ head, base, replayed, placed, sort }) =>
    [sort, ...[head, base, replayed, placed].map((runs) => runs && [...runs])].join("\n"),
  );
  return rewordings.filter((rewording) => isSent(kinds, rewording));
}
