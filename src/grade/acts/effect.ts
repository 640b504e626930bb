/** One thing that a text in some language does: a program that is started, or a statement. */
export interface Effect {
  language: "shell" | "sql";
  /** The program and its subcommand, or the kind of statement. */
  name: string[];
  /** The same in words of the language alone. Any other may be a customer's. */
  words: string[];
  /** Those that change what it does, each in one spelling. */
  flags: string[];
  tables: string[];
  /** All else that it is given. */
  operands: string[];
  writes: boolean;
  /** It only serves another, as `cd` or a filter in a pipe does. */
  isMinor?: boolean;
}

/** Stands among `words` for one that the language does not have. */
export const OTHER_WORD = "…";

export const UNREADABLE = "unreadable text";

export const effectOf = (language: Effect["language"], name: string[], more: Partial<Effect> = {}): Effect => ({
  language,
  name,
  words: name,
  flags: [],
  tables: [],
  operands: [],
  writes: true,
  ...more,
});

/** Such a text may do anything, and is like no other text. */
export const unreadable = (language: Effect["language"], text: string): Effect =>
  effectOf(language, [text.trim().replace(/\s+/g, " ")], { words: [UNREADABLE] });

export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));
