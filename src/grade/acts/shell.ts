// Finds each program that a shell command starts, wherever it stands, and each file that it writes.

import type { Command, Redirect, SyntaxNode } from "unbash";
import { once } from "../../core/collections.js";
import { commandEffect, isKnownProgram, isOption, lookUp, programIn } from "./command.js";
import type { Effect } from "./effect.js";
import { effectOf, unreadable } from "./effect.js";
import { LAUNCHERS } from "./programs.js";
import { looksLikeSql, readSql } from "./sql.js";

const parser = once((): typeof import("unbash") => require("unbash"));

const SHELLS = /^(ba|z|da)?sh$/;
const DATABASE_CLIENTS = /^(psql|mysql|mariadb|sqlite3|duckdb)$/;
const NO_FILE = /^(\/dev\/(null|stdout|stderr|tty)|\d*-?)$/;

const intoFile = (path: string, isAppended: boolean): Effect[] =>
  NO_FILE.test(path) ? [] : [effectOf("shell", [isAppended ? ">> FILE" : "> FILE"], { operands: [path] })];

const ofRedirect = ({ operator, target }: Redirect): Effect[] =>
  operator.includes(">") ? intoFile(target?.value ?? "", operator.endsWith(">>")) : [];

/** The command that a program such as `sudo` or `xargs` goes on to run. */
function launchedBy(program: string, words: readonly string[]): string[] | undefined {
  const ofTwoWords = lookUp(LAUNCHERS, `${program} ${words[0]}`);
  const launcher = ofTwoWords ?? lookUp(LAUNCHERS, program);
  if (!launcher) return undefined;
  const valued = launcher.valued?.split(" ") ?? [];
  let skips = launcher.skips ?? 0;
  for (let at = ofTwoWords ? 1 : 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (valued.includes(word)) at++;
    else if (!isOption(word) && !/^\w+=/.test(word) && skips-- === 0) return words.slice(at);
  }
  return undefined;
}

/** `find` runs what stands between `-exec` and its end. */
function ofFind(words: readonly string[]): Effect[] {
  const start = words.findIndex((word) => /^-(exec|ok)(dir)?$/.test(word));
  if (start < 0) return [commandEffect("find", words)];
  const length = words.slice(start).findIndex((word) => word === ";" || word === "+");
  const end = length < 0 ? words.length : start + length;
  return [...ofFind([...words.slice(0, start), ...words.slice(end + 1)]), ...readWords(words.slice(start + 1, end))];
}

/** The SQL that a database's client is given. */
function sqlFor(words: readonly string[], input: string | undefined): string[] {
  const isSql = (word: string, at: number): boolean =>
    /^(-[a-zA-Z]*[ce]|--command|--execute)$/.test(words[at - 1] ?? "") ||
    looksLikeSql(word) ||
    /^\.\w+( |$)/.test(word);
  return [...words.filter(isSql), ...(input === undefined ? [] : [input])];
}

/** One program with its arguments. `input` is a here-document. */
export function readWords([first = "", ...words]: readonly string[], input?: string): Effect[] {
  const program = programIn(first);
  if (program === "docker-compose") return readWords(["docker", "compose", ...words]);
  if (program === "command" && /^-v$/i.test(words[0] ?? "")) return [commandEffect("which", words)];
  const launched = launchedBy(program, words);
  if (launched) {
    const inner = program === "ssh" ? readShell(launched.join(" ")) : readWords(launched, input);
    return program === "sudo" ? [effectOf("shell", ["sudo"]), ...inner] : inner;
  }
  if (program === "xargs") return [commandEffect("echo", [])];
  if (program === "eval") return readShell(words.join(" "));
  if (program === "find") return ofFind(words);
  if (program === "tee") {
    const files = words.filter((word) => !isOption(word));
    return files.flatMap((file) => intoFile(file, words.includes("-a") || words.includes("--append")));
  }
  const script = words[words.findIndex((word) => /^-[a-z]*c$/.test(word)) + 1 || words.length] ?? input;
  if (SHELLS.test(program) && script !== undefined) return readShell(script);
  const sql = DATABASE_CLIENTS.test(program) ? sqlFor(words, input) : [];
  return sql.length > 0 ? sql.flatMap(readSql) : [commandEffect(program, words)];
}

function ofCommand({ name, args, redirects }: Command): Effect[] {
  if (!name) return [];
  const inputs = redirects.map((given) => {
    if (given.type === "HereDoc") return given.body.text;
    return given.type === "HereString" ? given.target?.value : undefined;
  });
  const words = args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
  return readWords([name.value, ...words], inputs.find(Boolean));
}

export function readShell(text: string): Effect[] {
  const { parse, forEachChild } = parser();
  const effects: Effect[] = [];
  let isUnreadable = false;
  function visit(node: SyntaxNode, isFilter: boolean): void {
    if (node.type === "Script" && node.errors?.length) isUnreadable = true;
    if (node.type === "Redirect") effects.push(...ofRedirect(node));
    if (node.type === "Command")
      effects.push(
        ...ofCommand(node).map((effect) => (isFilter && !effect.writes ? { ...effect, isMinor: true } : effect)),
      );
    const filters: readonly SyntaxNode[] = node.type === "Pipeline" ? node.commands.slice(1) : [];
    forEachChild(node, (child) => visit(child, isFilter || filters.includes(child)));
  }
  visit(parse(text), false);
  // What could be read still counts, so that a stray quote hides no program.
  return isUnreadable ? [unreadable("shell", text), ...effects] : effects;
}

/** Tells a command from other text without loading the library. */
export function looksLikeShell(text: string): boolean {
  const [, first = ""] = /^\s*(?:\w+=\S*\s+)*(\S+)/.exec(text.slice(0, 500)) ?? [];
  const program = programIn(first);
  const isKnown = isKnownProgram(program) || lookUp(LAUNCHERS, program) !== undefined || /^\.\/\w/.test(first);
  return isKnown && !/\p{L}[.?!]\s*$/u.test(text.slice(-20));
}
