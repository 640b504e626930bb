// What the name of a subcommand, an inner tool or an action tells of it.

import { snakeCase } from "../../core/keys.js";
import { wordSet } from "./effect.js";

const READING =
  wordSet(`get list ls show describe view read search find lookup inspect info status log logs diff history
  count version help head options ps top whoami outdated freeze plan explain why tree images events`);
/** A browser agent looks around with these, or ends its task. */
const BROWSING = wordSet("scroll screenshot snapshot hover wait extract navigate goto go done finish");
const WRITING = wordSet(`create add new insert update edit set put post patch replace modify write save upload delete
  remove rm rmi del drop destroy purge prune flush flushall flushdb clear clean reset revert restore rollback undo cancel
  close reopen merge approve reject submit send publish unpublish push pull install uninstall upgrade apply deploy release
  migrate start stop restart kill terminate enable disable scale drain run exec build test init login logout sync cp mv
  move copy rename tag up down click type fill press input`);

export const wordsOfName = (name: string): string[] => snakeCase(name).split(/[_.\s/]+/);

const verbOf = (name: string): string => wordsOfName(name)[0] ?? "";

export const startsWithVerb = (name: string): boolean =>
  [READING, BROWSING, WRITING].some((verbs) => verbs.has(verbOf(name)));

export const isVerb = (word: string): boolean => READING.has(word) || WRITING.has(word);

/** `get_or_create` and `find_and_replace` do more. */
const doesOneThing = (name: string): boolean => !wordsOfName(name).some((word) => ["and", "or", "then"].includes(word));

export const isReadingSubcommand = (name: string): boolean => READING.has(verbOf(name)) && doesOneThing(name);

/** As names of tools, `log_call` and `plan_trip` may well write, so few of the verbs count here. */
export const isNamedLikeRead = (name: string): boolean =>
  (/^(get|list|show|describe|view|read|search|find|lookup|inspect|fetch|count|head|whoami)$/.test(verbOf(name)) ||
    BROWSING.has(verbOf(name))) &&
  doesOneThing(name) &&
  !/^(finish|done)./i.test(name);
