// Finds a sentence of a source file in what a model was told. Only words are compared, three at a time, so that quotes,
// escapes, wrapping and a value filled in make no difference.

import { cached, unique } from "../core/collections.js";

const RUN = 3;
/** The share of a phrase's runs of words that a text must have. The rest may be filled in, or be of an older version. */
const LEAST_SHARE = 0.6;

/** These scripts put no spaces between words, so each character counts as one. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}<>≤≥%€£]|[[\p{L}\p{N}]--[${UNSPACED}]]+`, "gv");
// JSON inside a text, as spans and results have it, keeps its escapes.
const ESCAPE = /\\+(?:u([\da-f]{4})|[nrt])/gi;
/** What a template fills in. */
export const TEMPLATE_HOLE = /\{\{.*?\}\}|\{%.*?%\}|[$#]?\{[\w.:!?()[\] ]*\}|%(?:\(\w+\))?[sdvq]\b|\$[a-z_]\w*/;
/** That, and the name in front of a parameter's description in a docstring. */
const FILLED = new RegExp(String.raw`\0|${TEMPLATE_HOLE.source}|^(:param )?\w+( \([^)]*\))?:\s`, "gi");

function wordsIn(text: string): string[] {
  const plain = text.replace(ESCAPE, (_, code) => (code ? String.fromCharCode(Number.parseInt(code, 16)) : " "));
  return plain.match(WORD) ?? [];
}

export interface Phrase {
  /** Its runs of words. None reaches across what is filled in. */
  runs: string[];
  words: number;
}

export function phraseOf(text: string): Phrase {
  const parts = text.replace(FILLED, "\0").split("\0").map(wordsIn);
  const longest = Math.min(RUN, Math.max(...parts.map(({ length }) => length)));
  const runs = parts.flatMap((words) =>
    words.slice(longest - 1).map((_, start) => words.slice(start, start + longest).join(" ")),
  );
  return { runs: longest > 0 ? unique(runs) : [], words: parts.flat().length };
}

/** The runs of words that were looked for, and that some text has. */
export type Found = ReadonlySet<string>;

export const holds = (found: Found, { runs }: Phrase): boolean =>
  runs.length > 0 && runs.filter((run) => found.has(run)).length >= LEAST_SHARE * runs.length;

/** The runs that go on from some words, by their next word. `run` is given where one ends. */
interface Branch {
  run?: string;
  next: Map<string, Branch>;
}

/** Looks for many phrases in one reading of a text. */
export class PhraseFinder {
  #phrasesByRun = new Map<string, Phrase[]>();
  #root: Branch = { next: new Map() };

  constructor(phrases: readonly Phrase[]) {
    for (const phrase of unique(phrases))
      for (const run of phrase.runs) {
        cached(this.#phrasesByRun, run, () => []).push(phrase);
        let branch = this.#root;
        for (const word of run.split(" ")) branch = cached(branch.next, word, () => ({ next: new Map() }));
        branch.run = run;
      }
  }

  runsIn(text: string): Set<string> {
    const found = new Set<string>();
    const words = wordsIn(text);
    for (let start = 0; start < words.length; start++) {
      let branch: Branch | undefined = this.#root;
      for (let at = start; branch && at < words.length; at++) {
        branch = branch.next.get(words[at] as string);
        if (branch?.run) found.add(branch.run);
      }
    }
    return found;
  }

  phrasesIn(text: string): Phrase[] {
    const found = this.runsIn(text);
    const touched = unique([...found].flatMap((run) => this.#phrasesByRun.get(run) ?? []));
    return touched.filter((phrase) => holds(found, phrase));
  }
}

/** A sentence or a line that only one side's version of a file has. */
export interface Rewording {
  /** Equal in every run that has this change. */
  id: string;
  side: "head" | "base";
  text: string;
  phrase: Phrase;
  /** What the other side has in its place. */
  rivals: Phrase[];
  /** The nearest sentences of the same text that both sides have. They tell it from a copy elsewhere. */
  around: Phrase[];
}

/** A name, a URL or a key is none. */
export const isSentence = ({ text, phrase }: Rewording): boolean =>
  phrase.words >= (/[.!?]$/.test(text) ? 2 : RUN) && !/^[!-~]*$/.test(text);
