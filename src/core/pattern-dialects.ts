// Schemas from Pydantic bring patterns in Python's or Rust's dialect. What JavaScript cannot say is refused by name.

const WORD = String.raw`\p{L}\p{M}\p{Nd}\p{Pc}`;
const IS_WORD = `[${WORD}]`;
const ANCHORS: Record<string, string> = {
  "\\A": String.raw`(?<![\s\S])`,
  "\\Z": String.raw`(?![\s\S])`,
  "\\z": String.raw`(?![\s\S])`,
};
const WIDE_IN_CLASS: Record<string, string> = { "\\w": WORD, "\\d": String.raw`\p{Nd}`, "\\D": String.raw`\P{Nd}` };
const WIDE: Record<string, string> = {
  ...WIDE_IN_CLASS,
  "\\w": IS_WORD,
  "\\W": `[^${WORD}]`,
  "\\b": `(?:(?<=${IS_WORD})(?!${IS_WORD})|(?<!${IS_WORD})(?=${IS_WORD}))`,
};
const POSIX: Record<string, string> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: String.raw`\x00-\x7f`,
  blank: String.raw` \t`,
  cntrl: String.raw`\x00-\x1f\x7f`,
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: String.raw`!-\/:-@\[-\x60{-~`,
  space: String.raw`\t-\r `,
  upper: "A-Z",
  word: "0-9A-Za-z_",
  xdigit: "0-9A-Fa-f",
};

const ESCAPE = String.raw`\\(?:[pPxuU]\{[^}]*\}|[pP]\w|U[\da-fA-F]{8}|[\s\S])`;
const IN_CLASS = new RegExp(String.raw`${ESCAPE}|\[:\^?\w+:\]|&&|[\s\S]`, "gu");
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[\^?(?:${ESCAPE}|\[:\^?\w+:\]|[^\]])*\]|\(\?(?:P<|P=\w+\)|#[^)]*\)|>|\(|[a-zA-Z-]+[:)])|(?:[*+?]|\{\d*,?\d*\})\+?|[\s\S]`,
  "gu",
);

function refuse(what: string): never {
  throw new SyntaxError(`JavaScript's regular expressions have no ${what}`);
}

function isProperty(name: string): boolean {
  try {
    return Boolean(new RegExp(`\\p{${name}}`, "u"));
  } catch {
    return false;
  }
}

function escaped(token: string, wide: Record<string, string>): string {
  const [, letter = "", body = ""] = /^\\(.)\{?(.*?)\}?$/su.exec(token) ?? [];
  if (/[pP]/.test(letter)) return `\\${letter}{${isProperty(body) ? body : `Script=${body}`}}`;
  if (/[xuU]/.test(letter) && body) return `\\u{${body}}`;
  if (/[GKRXhHNQE]/.test(letter)) refuse(token);
  if (letter === "a") return "\\x07";
  // Unicode mode forbids escaping a mark that needs none, such as \- or \@.
  return /[\p{L}\d]/u.test(letter) ? (wide[token] ?? token) : `\\u{${letter.codePointAt(0)?.toString(16)}}`;
}

function inClass(token: string, isWide: boolean): string {
  const [, opening = "", body = ""] = /^(\[\^?)(.*)\]$/s.exec(token) ?? [];
  const parts = body.match(IN_CLASS) ?? [];
  const isSet = (part = ""): boolean => /^\\[wWdDsSpP]|^\[:/.test(part);
  if (/(&&|--|~~)\[|&&\\[pP]/.test(body)) refuse("operations on sets, such as && or --");
  const written = parts.map((part, index) => {
    if (part.startsWith("\\")) return escaped(part, isWide ? WIDE_IN_CLASS : {});
    if (part.startsWith("[:")) return POSIX[part.slice(2, -2)] ?? refuse(`class ${part}`);
    return part === "-" && (isSet(parts[index - 1]) || isSet(parts[index + 1])) ? "\\-" : part;
  });
  return `${opening}${written.join("")}]`;
}

function translated(token: string, isWide: boolean): string {
  if (token.startsWith("\\")) return ANCHORS[token] ?? escaped(token, isWide ? WIDE : {});
  if (token.length > 1 && token.startsWith("[")) return inClass(token, isWide);
  if (token === "(?P<") return "(?<";
  if (token.startsWith("(?P=")) return `\\k<${token.slice(4, -1)}>`;
  if (token.startsWith("(?#")) return "";
  if (token === "(?>") refuse("atomic group, (?>");
  if (token === "(?(") refuse("conditional group, (?(");
  if (token.startsWith("(?")) refuse(`flags in the middle, as in ${token}`);
  if (token.length > 1 && token.endsWith("+")) refuse(`possessive repeat, ${token}`);
  if (/^\{\d*,\d*\}$/.test(token)) return token.replace("{,", "{0,");
  return /^(\{\}?|[}\]])$/.test(token) ? token.replace(/./g, "\\$&") : token;
}

/** With `isWide`, \w, \d and \b know all of Unicode, as they do in Python and Rust. Throws a SyntaxError. */
export function toRegExp(source: string, isWide = false): RegExp {
  const [, flags = "", body = ""] = /^(?:\(\?([aimsux]+)\))?(.*)$/s.exec(source) ?? [];
  let isComment = false;
  const tokens = (body.match(TOKEN) ?? []).filter((token) => {
    isComment = flags.includes("x") && (token === "#" || (isComment && token !== "\n"));
    return !isComment && !(flags.includes("x") && /^\s$/.test(token));
  });
  const written = tokens.map((token) => translated(token, isWide && !flags.includes("a"))).join("");
  const kept = flags.replace(/[^ims]/g, "");
  try {
    return new RegExp(written, `${kept}u`);
  } catch (error) {
    // Outside Unicode mode a few more things are allowed, but these would be taken for letters.
    if (/\\[pPu]\{/.test(body)) throw error;
    return new RegExp(body, kept);
  }
}
