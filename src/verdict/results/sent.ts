// Which of a change's rewordings the trials put to the model.

import type { Definition } from "../../core/agent.js";
import { cached, remembered, uniqueBy } from "../../core/collections.js";
import { sortKey } from "../../core/decision.js";
import { asList, mapLeaves } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { type Found, holds, type Phrase, PhraseFinder, type Rewording } from "../../edits/phrases.js";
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
}

export function sendingOf(probe: Probe): Sending {
  const { head, base, onBaseline, scene } = probe;
  const ofBaseline = [...asList(base?.definition ?? onBaseline?.kept?.captured), ...(base?.requests ?? [])];
  return {
    head: [...asList(head?.definition), ...(head?.requests ?? [])],
    base: ofBaseline.length > 0 ? ofBaseline : (onBaseline?.requests ?? []),
    offered: [...(head?.offered ?? []), ...(base?.offered ?? [])],
    sort: probe.kind === "decision" ? sortKey(probe.decision.sort) : undefined,
    replayed: scene.opening.flatMap(({ role, text }) => (role === "assistant" ? [] : text)),
  };
}

export const toolsSentIn = ({ head, base, offered = [] }: Sending): Tool[] => [
  ...offered,
  ...[...head, ...base].flatMap(({ tools }) => tools),
];

/** The phrases by which a log shows that it holds the text which is reworded. A new sentence is in no log. */
export const marksOf = ({ side, phrase, around }: Rewording): Phrase[] =>
  [...(side === "base" ? [phrase] : []), ...around].filter(({ words }) => words >= FEWEST_TELLING_WORDS);

/** A sentence much like it is not enough: the text must have the very words that tell it from its rivals. */
function holdsExactly(found: Found, { phrase, rivals }: Rewording): boolean {
  const own = phrase.runs.filter((run) => !rivals.some(({ runs }) => runs.includes(run)));
  return holds(found, phrase) && (own.length === 0 || own.some((run) => found.has(run)));
}

interface Seen {
  head: Found;
  /** Absent if the baseline did not have to be started. */
  base?: Found;
  replayed: Found;
  sort?: string;
}

/** The model is shown the log's copy of that text, whatever the change has made of it. */
const isMaskedIn = ({ replayed }: Seen, rewording: Rewording): boolean =>
  marksOf(rewording).some((mark) => holds(replayed, mark));

function isSentIn(seen: Seen, rewording: Rewording): boolean {
  const { side, phrase, around, rivals } = rewording;
  const own = seen[side];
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
    ({ head, base, replayed, sort }): Seen => ({
      sort,
      head: new Set(head.flatMap(runsInRequest)),
      base: base.length > 0 ? new Set(base.flatMap(runsInRequest)) : undefined,
      replayed: new Set(replayed.flatMap(runsInText)),
    }),
  );
  // Thousands of cases may send the same.
  const kinds = uniqueBy(seen, ({ head, base, replayed, sort }) =>
    [sort, ...[head, base, replayed].map((runs) => runs && [...runs])].join("\n"),
  );
  return rewordings.filter((rewording) => isSent(kinds, rewording));
}
