// What one program does with the words that it is given.

import { unique } from "../../core/collections.js";
import type { Effect } from "./effect.js";
import { effectOf, OTHER_WORD } from "./effect.js";
import {
  F_IS_NOT_FORCE,
  GIT_GROUPS,
  GIT_LISTS,
  GIT_READS,
  NOUNS,
  READERS,
  SAME_KIND,
  SAME_PROGRAM,
  SERVING,
  SHORT_FLAGS,
  TELLING_FLAGS,
  VALUED_OPTIONS,
  WITH_SUBCOMMANDS,
  WRITERS,
} from "./programs.js";
import { isReadingSubcommand, isVerb, startsWithVerb } from "./verbs.js";

const LONGEST_SUBCOMMAND = 3;

export const lookUp = <T>(table: Record<string, T>, key: string): T | undefined =>
  Object.hasOwn(table, key) ? table[key] : undefined;

export const isOption = (word: string): boolean => /^-./.test(word);

export const isKnownProgram = (name: string): boolean =>
  [SERVING, READERS, WRITERS, WITH_SUBCOMMANDS].some((programs) => programs.has(name));

/** Without its folder or its version. A script of the project is no standard program, whatever it is called. */
export function programIn(word: string): string {
  const bare = word.replace(/^(.*\/)?\.?bin\//, "").replace(/^(python|pip)[\d.]+$/, "$1");
  return lookUp(SAME_PROGRAM, bare) ?? bare;
}

const isPlain = (word: string): boolean => /^[a-z][\w:-]*$/i.test(word);

/** The words that may be a subcommand, up to the first that cannot. */
function leadingWords(words: readonly string[]): string[] {
  const operands = words.filter((word, at) => !isOption(word) && !VALUED_OPTIONS.has(words[at - 1] ?? ""));
  const end = operands.findIndex((word) => !isPlain(word.split("/")[0] ?? ""));
  return operands.slice(0, end < 0 ? undefined : end).slice(0, LONGEST_SUBCOMMAND);
}

function subcommandOf(program: string, words: readonly string[]): string[] {
  if (program !== "python" && isKnownProgram(program) && !WITH_SUBCOMMANDS.has(program)) return [];
  // A script has subcommands of its own, as Django's manage.py does.
  if (program === "python") return /\.py$/.test(words[0] ?? "") ? leadingWords(words.slice(1, 2)).filter(isVerb) : [];
  const leading = leadingWords(words);
  const [first = "", second = ""] = leading;
  if (program === "git") return leading.slice(0, GIT_GROUPS.has(first) && isPlain(second) ? 2 : 1);
  if (program === "kubectl" && first === "delete" && second) {
    const kind = second.replace(/s?(\/.*)?$/, "");
    return [first, lookUp(SAME_KIND, second) ?? lookUp(SAME_KIND, kind) ?? kind];
  }
  if (/^(npm|pnpm|yarn|bun)$/.test(program))
    return first === "run" && second !== "test"
      ? leading.slice(0, 2)
      : [second === "test" ? second : first].map(sameVerb);
  const verb = leading.findIndex(startsWithVerb);
  // After an option of a program that is not known, a word may be that option's value.
  if (verb < 0 && !isKnownProgram(program) && leading[0] !== words[0]) return [];
  return leading.slice(0, Math.max(0, verb) + 1).filter(isPlain);
}

const sameVerb = (word: string): string => (word === "i" ? "install" : word);

/** Each option in its long spelling, if it is one that tells. */
function spelledOut(option: string, name: readonly string[]): string[] {
  const [long = ""] = option.split("=");
  const whole = name.join(" ");
  if (long.startsWith("--")) return [TELLING_FLAGS.has(long) && !option.endsWith("=false") ? long : option];
  if (TELLING_FLAGS.has(`-${long}`)) return [`-${long}`];
  const short = lookUp(SHORT_FLAGS, whole) ?? lookUp(SHORT_FLAGS, name[0] ?? "");
  const isForce = !F_IS_NOT_FORCE.test(whole);
  if (!short) return [option === "-f" && isForce ? "--force" : option];
  const letters = [...(/^-([a-z\d]*)/i.exec(option)?.[1] ?? "")];
  return letters.flatMap((letter) => ((letter !== "f" || isForce) && short[letter]?.split(" ")) || `-${letter}`);
}

/** git takes `+main` for a forced push, and `:main` for a deletion. */
const flagsOfRefs = (operands: readonly string[]): string[] =>
  operands.flatMap((ref) => (ref.startsWith("+") ? "--force" : ref.startsWith(":") ? "--delete" : []));

/** The method of a request, where it is not one that reads. */
function methodOfCurl(words: readonly string[]): string[] {
  const line = words.join(" ");
  const named = /(?:^| )(?:-[a-zA-Z]*X|--request)[ =]?(GET|HEAD|POST|PUT|PATCH|DELETE)\b/i.exec(line)?.[1];
  const hasBody = words.some((word) => /^(-[sSLf]*[dFT]|--(data|form|json|upload-file))/.test(word));
  const method = named?.toUpperCase() ?? (hasBody && !words.includes("-G") ? "POST" : "GET");
  return method === "GET" || method === "HEAD" ? [] : [`-X ${method}`];
}

/** What makes a program write that otherwise reads. */
const WRITING_WORD: Record<string, RegExp> = {
  sort: /^(-o|--output)/,
  find: /^-f(print|ls)/,
  awk: /\bsystem\s*\(|\bprintf?\b[^;}]*(>>?|\|)\s*"|^inplace$/,
  sed: /(^|[;/\d$])w\s+\S/,
  curl: /^(-[sSLf]*[oO]|--output|--remote-name)$/,
  date: /^(-s|--set)/,
};

function gitReads([, subcommand = "", inner]: readonly string[], words: readonly string[], rest: string[]): boolean {
  if (subcommand === "" || GIT_READS.has(subcommand)) return true;
  if (inner) return isReadingSubcommand(inner);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (subcommand === "config") return has(/^(--get|--list$|-l$)/) || (rest.length === 1 && !has(/^--unset/));
  if (subcommand === "clean") return has(/^-[a-z]*n/);
  return GIT_LISTS.has(subcommand) && (rest.length === 0 || has(/^(--list|-l|--contains|--(no-)?merged)$/));
}

function onlyReads(
  name: readonly string[],
  words: readonly string[],
  flags: readonly string[],
  rest: string[],
): boolean {
  const [program = ""] = name;
  if (SERVING.has(program)) return true;
  if (READERS.has(program)) {
    const writing = lookUp(WRITING_WORD, program);
    const isQuiet = program === "curl" && words.includes("/dev/null");
    const hasWritingFlag = flags.some((flag) => /^(--in-place|--delete|-X )/.test(flag));
    return !hasWritingFlag && (isQuiet || !words.some((word) => writing?.test(word)));
  }
  if (!isKnownProgram(program)) return false;
  const isAsking = words.length > 0 && words.every((word) => word === "--version" || word === "-V");
  if (isAsking || words.includes("--help") || words.some((word) => /^--dry-run(=client|=server)?$/.test(word)))
    return true;
  if (program === "git") return !flags.includes("--delete") && gitReads(name, words, rest);
  if (program === "tar") return /^-?[a-z]*t/.test(words[0] ?? "") && !/^--/.test(words[0] ?? "");
  if (program === "unzip" || program === "crontab") return words.includes("-l");
  if (name.join(" ") === "gh api")
    return !words.some((word) => /^(-[XfF]|--(method|field|raw-field|input))/.test(word));
  const runsScript = program === "make" || name[1] === "run" || (program === "go" && name[1] === "get");
  return WITH_SUBCOMMANDS.has(program) && !runsScript && isReadingSubcommand(name.at(-1) ?? "");
}

/** `git add --all` does what `git add .` does, and a letter means something else in each program. */
function isTelling(flag: string, command: string): boolean {
  if (flag === "--all") return !/^git (add|commit)/.test(command);
  if (flag === "-x") return command === "git clean";
  return flag === "-9" ? command.endsWith("kill") : TELLING_FLAGS.has(flag);
}

export function commandEffect(program: string, words: readonly string[]): Effect {
  const subcommand = subcommandOf(program, words).filter(Boolean);
  const name = [program, ...subcommand];
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  const options = words.slice(0, end).filter(isOption);
  const given = words.filter((word, at) => at > end || !isOption(word));
  const rest = given.slice(given.indexOf(subcommand.at(-1) ?? "") + 1);
  const spelled = options.flatMap((option) => spelledOut(option, name));
  const whole = name.join(" ");
  const tells = (flag: string): boolean => isTelling(flag, whole);
  const flags = unique([
    ...spelled.filter(tells),
    ...(whole === "git push" ? flagsOfRefs(rest) : []),
    ...(whole === "git checkout" && (end < words.length || rest.includes(".")) ? ["--"] : []),
    ...(program === "curl" ? methodOfCurl(words) : []),
  ]).sort();
  const writes = !onlyReads(name, words, flags, rest);
  const isWordOfShell = (word: string, at: number): boolean =>
    at === 0 ? isKnownProgram(word) : isVerb(word) || NOUNS.has(word);
  return effectOf("shell", name, {
    words: name.map((word, at) => (isWordOfShell(word, at) ? word : OTHER_WORD)),
    flags: writes ? flags : [],
    operands: [...rest, ...spelled.filter((flag) => !(writes && tells(flag)))],
    writes,
    isMinor: SERVING.has(program),
  });
}
