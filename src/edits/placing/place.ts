// Puts an edit of a source's text into one text of a request, which may be wrapped otherwise and have its holes filled.

import { remembered } from "../../core/collections.js";
import { toJson } from "../../core/json.js";
import type { Splice } from "../../core/splice.js";
import { leastIndent } from "../../core/text.js";
import type { Match } from "./find.js";
import { bestMatch } from "./find.js";
import type { Passage, Range, Rewrite, Stretch, Version } from "./stretches.js";
import type { Token } from "./tokens.js";
import { commonRuns, isJsonText, isWord, runsOf, sentTokens, templateRuns } from "./tokens.js";

/** The share of a passage that a text must have to be made from it, or the share of a text that must come from it. */
const LEAST_SHARE = { ofPassage: 0.6, ofText: 0.8 };
const FEWEST_AGREEING = 3;
/** The neighbours that are replaced along with a stretch, the most first. They bring the space around it along. */
const WIDENINGS = [
  { left: 1, right: 1 },
  { left: 1, right: 0 },
  { left: 0, right: 1 },
  { left: 0, right: 0 },
];

/** One text of a request. */
export class SentText {
  readonly tokens: Token[];
  readonly runs: Set<string>;
  readonly words: number;

  constructor(readonly text: string) {
    this.tokens = sentTokens(text);
    this.runs = runsOf(this.tokens);
    this.words = this.tokens.filter(isWord).length;
  }

  /** How well a source's text accounts for it: by the runs that it has, less those that it lacks. */
  fitOf(source: string): number {
    const runs = templateRuns(source);
    return 2 * commonRuns(runs, this.runs) - runs.size;
  }

  /** A rival that fits better does not count where this has what only the source says, since it may be made of both. */
  isRatherFrom(rival: string, source: string): boolean {
    const ofRival = templateRuns(rival);
    const own = new Set([...templateRuns(source)].filter((run) => !ofRival.has(run)));
    const hasOwn = 2 * commonRuns(own, this.runs) > Math.min(own.size, this.runs.size);
    return !hasOwn && this.fitOf(rival) > this.fitOf(source);
  }

  slice({ from, to }: Range): string {
    return from < to ? this.text.slice(this.tokens[from]?.start, this.tokens[to - 1]?.end) : "";
  }
}

const keysIn = (tokens: readonly Token[]): string => ` ${tokens.map(({ key }) => key).join(" ")} `;
const keysOfPassage = remembered(({ tokens }: Passage) => keysIn(tokens));

/** A sentence alone proves nothing: two agents may share a rule, and a customer may quote one. */
export function isMadeFrom(sent: SentText, passage: Passage): boolean {
  const { runs, words } = passage;
  const isLabel = sent.words < FEWEST_AGREEING;
  if (isLabel) return sent.words > 0 && keysOfPassage(passage).includes(keysIn(sent.tokens));
  // A few words are no accident where they are all of a value in a result.
  if (words < FEWEST_AGREEING)
    return words > 0 && isJsonText(sent.text) && keysIn(sent.tokens).includes(` "${keysOfPassage(passage)}" `);
  const common = commonRuns(runs, sent.runs);
  const isEnough = common >= LEAST_SHARE.ofPassage * runs.size || common >= LEAST_SHARE.ofText * sent.runs.size;
  return common > 0 && isEnough;
}

interface Found {
  match: Match;
  /** How many tokens it reaches beyond the stretch. */
  left: number;
  right: number;
}

function find({ tokens }: Version, { from, to }: Range, sent: SentText): Found | undefined {
  const fewest = Math.min(FEWEST_AGREEING, sent.tokens.length, tokens.length);
  const found = WIDENINGS.flatMap((widening) => {
    // The words beyond a hole tell where it ends.
    const left = Math.min(from, widening.left && (tokens[from]?.isHole || tokens[from - 1]?.isHole ? 2 : 1));
    const isNearHole = tokens[to - 1]?.isHole || tokens[to]?.isHole;
    const right = Math.min(tokens.length - to, widening.right && (isNearHole ? 2 : 1));
    const match = bestMatch(tokens, { from: from - left, to: to + right }, sent.tokens);
    return match && match.agreement >= fewest ? { match, left, right } : [];
  });
  return found.sort((a, b) => b.match.agreement - a.match.agreement)[0];
}

/** The indentation that a source's text has, and that was taken off before it was sent. */
function lostIndent({ text }: Version, sent: SentText): string {
  const least = leastIndent(text);
  const first = new RegExp(String.raw`\n${least}\S.{0,10}`).exec(text)?.[0] ?? "";
  return sent.text.includes(first) ? "" : least;
}

/** The new words. Undefined if they have a hole for which the sent text shows no value. */
function replacement({ now }: Rewrite, stretch: Stretch, found: Found, sent: SentText): string | undefined {
  const tokens = now.tokens.slice(stretch.now.from - found.left, stretch.now.to + found.right);
  const { filled } = found.match;
  const holes = tokens.filter(({ isHole }) => isHole);
  const indent = lostIndent(now, sent);
  const isEscaped = isJsonText(sent.text);
  const written = (from: number | undefined, to: number | undefined): string => {
    const text = now.text.slice(from, to).replaceAll(`\n${indent}`, "\n");
    return isEscaped ? toJson(text).slice(1, -1) : text;
  };
  let text = "";
  let at = tokens[0]?.start ?? 0;
  for (const [nth, { key, start, end }] of holes.entries()) {
    const named = filled.filter((value) => value.key === key);
    // A hole may have been given another name, or have none.
    const value = named.length !== 1 && holes.length === filled.length ? filled[nth] : named[0];
    if (!value) return undefined;
    text += written(at, start) + sent.slice(value);
    at = end;
  }
  return text + written(at, tokens.at(-1)?.end ?? 0);
}

/** Undefined unless the text has the stretch in its old form. */
export function spliceFor(rewrite: Rewrite, stretch: Stretch, sent: SentText): Splice | undefined {
  const found = find(rewrite.old, stretch.old, sent);
  const agreesAnew = find(rewrite.now, stretch.now, sent)?.match.agreement ?? 0;
  const text = found && found.match.agreement >= agreesAnew ? replacement(rewrite, stretch, found, sent) : undefined;
  if (!found || text === undefined) return undefined;
  return { start: sent.tokens[found.match.from]?.start ?? 0, end: sent.tokens[found.match.to - 1]?.end ?? 0, text };
}
