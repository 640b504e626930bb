// The ids, names and numbers that a text takes from its conversation. Those count, and its other words do not.

import { decodeHTMLStrict } from "entities/decode";
import { once, unique } from "../../core/collections.js";

// Letters with no capitals end a token, since such scripts put an id right against their words.
const TOKEN = /[\p{Lu}\p{Ll}\p{Nd}](?:[\p{Lu}\p{Ll}\p{M}\p{Nd}_@./+-]*[\p{Lu}\p{Ll}\p{M}\p{Nd}])?/gu;
const ID = /\p{Nd}|[_@]|\w\w\.\w\w|\/.*\//u;
const CAPITALISED = /^\p{Lu}./u;
/** What comes before a capital that makes no name: the start of a sentence, or an article, as German nouns have. */
const BEFORE_NO_NAME =
  /(^|[.!?\n#*-]|\b(the|an?|your|my|d(er|ie|as|e[nms])|[mdsk]?eine?[nmrs]?|ihre?[nmrs]?|zu[mr]|im|vom))[ \t]*$/i;
/** With no capitals to go by, a name is known by standing alone in quotes, as a value of JSON does. */
const QUOTED_NAME = /["'“「]([^"'“”「」\n]{0,30}\p{Lo}[^"'“”「」\n]{0,30})["'”」](?!\s*:)/gu;
const MOST_WORDS_OF_NAME = 4;

function percentDecoded(escapes: string): string {
  return new URLSearchParams(`text=${escapes}`).get("text") ?? escapes;
}

/** Without the escapes of JSON, URLs and HTML, of which there may be several layers. */
export function unescaped(text: string): string {
  const plain = text
    .replace(/\\+u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\\+([nrt"'/])/g, (_, sign) => (/\w/.test(sign) ? "\n" : sign))
    .replace(/(%[\da-f]{2})+/gi, percentDecoded);
  return decodeHTMLStrict(plain).normalize("NFKC");
}

const tokensIn = (text: string): RegExpExecArray[] => [...text.replace(/(?<=\d),(?=\d{3}\b)/g, "").matchAll(TOKEN)];

/** 40.00 is 40, and an id is the same in any letter case. */
const keyOf = (token: string): string => token.toLowerCase().replace(/^(\d+)\.0+$|^(\d+\.\d*[1-9])0+$/, "$1$2");

function copiableIn(said: string): { keys: Set<string>; quoted: string[] } {
  const tokens = tokensIn(said);
  const written = new Set(tokens.map(([token]) => token));
  const isName = ({ 0: token, index, input }: RegExpExecArray): boolean =>
    CAPITALISED.test(token) &&
    !written.has(token.toLowerCase()) &&
    !BEFORE_NO_NAME.test(input.slice(Math.max(0, index - 12), index));
  // A single digit is in every conversation, as the number of an item in a list.
  const kept = tokens.filter((match) => (match[0].length > 1 && ID.test(match[0])) || isName(match));
  const quoted = [...said.matchAll(QUOTED_NAME)].map(([, name = ""]) => name.trim());
  return {
    keys: new Set(kept.map(([token]) => keyOf(token))),
    quoted: unique(quoted).filter((name) => name.length > 1 && name.split(" ").length <= MOST_WORDS_OF_NAME),
  };
}

/** Gives what a text copies from `said`, which is unescaped. That is gone through only once, and only if it is asked. */
export function copiesFrom(said: string): (text: string) => string[] {
  const copiable = once(() => copiableIn(said));
  return (written) => {
    const { keys, quoted } = copiable();
    const text = unescaped(written);
    const isMarked = (token: string): boolean => ID.test(token) || CAPITALISED.test(token);
    const own = tokensIn(text).flatMap(([token]) => (isMarked(token) ? keyOf(token) : []));
    return unique([...own.filter((key) => keys.has(key)), ...quoted.filter((name) => text.includes(name))]).sort();
  };
}
