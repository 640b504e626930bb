// Reads SQL by its tokens. A grammar would refuse whatever is peculiar to a dialect, and that would count as a write.

import type { Token } from "sql-query-identifier/lib/defines.js";
import { once, unique } from "../../core/collections.js";
import type { Effect } from "./effect.js";
import { effectOf, unreadable, wordSet } from "./effect.js";

const tokenizer = once((): typeof import("sql-query-identifier/lib/tokenizer.js") =>
  require("sql-query-identifier/lib/tokenizer.js"),
);

const QUERIES = wordSet("SELECT WITH VALUES TABLE FROM");
const LOOKS = wordSet("SHOW DESCRIBE DESC EXPLAIN PRAGMA SUMMARIZE");
const SERVING = wordSet("BEGIN START COMMIT ROLLBACK END SAVEPOINT RELEASE USE SET DECLARE");
const OF_ROWS = wordSet("INSERT REPLACE UPSERT MERGE UPDATE DELETE");
const OF_OBJECTS = wordSet("CREATE ALTER DROP TRUNCATE");
const OTHER_WRITES = wordSet(`GRANT REVOKE CALL EXEC EXECUTE DO COPY LOAD UNLOAD RENAME COMMENT VACUUM ANALYZE REINDEX
  REFRESH OPTIMIZE LOCK KILL ATTACH DETACH FLUSH RESET SHUTDOWN`);
const OBJECTS = wordSet(
  "TABLE VIEW INDEX DATABASE SCHEMA TRIGGER FUNCTION PROCEDURE SEQUENCE USER ROLE TYPE EXTENSION",
);
const BEFORE_TABLE = wordSet(`INTO FROM ONLY IF NOT EXISTS OR REPLACE IGNORE ABORT LOW_PRIORITY OVERWRITE TABLE
  CONCURRENTLY`);
const WRITING_FUNCTION = /^(PG_(TERMINATE|CANCEL)_BACKEND|SETVAL|NEXTVAL|DBLINK_EXEC|LO_(UNLINK|EXPORT))$/;
/** The commands of sqlite3 and psql that show what a database holds. */
const CLIENTS_LOOK = /^\s*(\.(tables|schema|indexes|databases|headers|mode)\b|\\(d\w*|l)\b)[^;\n]*;?\s*$/;

export const CONDITION = "WHERE";
export const NO_CONDITION = "without WHERE";

interface Word {
  /** In capitals. It is empty for what is quoted, so that no name or value is taken for a keyword. */
  key: string;
  text: string;
  isValue: boolean;
  depth: number;
}

/** The library gives digits and letters beyond ASCII one by one. */
function tokensOf(input: string): Pick<Token, "type" | "value">[] {
  const tokens: Token[] = [];
  for (let start = 0; start < input.length; ) {
    const token = tokenizer().scanToken({ input, start, position: start - 1, end: input.length - 1 });
    const last = tokens.at(-1);
    const isPart = ({ value }: Token): boolean => /^[\p{L}\p{M}\p{N}_]+$/u.test(value);
    if (last && isPart(last) && isPart(token)) last.value += token.value;
    else tokens.push(token);
    start = Math.max(start, token.end) + 1;
  }
  return tokens.filter(({ type }) => type !== "whitespace" && !type.startsWith("comment"));
}

/** Undefined where a quote or a bracket is left open. */
function statementsIn(text: string): Word[][] | undefined {
  const statements: Word[][] = [[]];
  let depth = 0;
  for (const { type, value } of tokensOf(text)) {
    const quote = /^['"`]/.exec(value)?.[0];
    if (quote && (value.length < 2 || !value.endsWith(quote))) return undefined;
    if (value === ")") depth--;
    const key = quote || type === "string" ? "" : value.toUpperCase();
    const isValue = type === "string" || /^\d/.test(value);
    if (type === "semicolon") statements.push([]);
    else if (!/^[[\]]$/.test(value))
      statements.at(-1)?.push({ key, text: quote ? value.slice(1, -1) : value, isValue, depth });
    if (value === "(") depth++;
  }
  return depth === 0 ? statements.filter(({ length }) => length > 0) : undefined;
}

/** The list of tables that starts here, each without its schema. */
function tablesAt(words: readonly Word[], start: number): string[] {
  let at = start;
  while (BEFORE_TABLE.has(words[at]?.key ?? "")) at++;
  while (words[at + 1]?.key === ".") at += 2;
  const name = words[at];
  if (!name || name.key === "(" || name.key === CONDITION) return [];
  return [name.text.toLowerCase(), ...(words[at + 1]?.key === "," ? tablesAt(words, at + 2) : [])];
}

const valuesIn = (words: readonly Word[]): string[] => words.filter(({ isValue }) => isValue).map(({ text }) => text);

function hasCondition(words: readonly Word[]): boolean {
  const at = words.findIndex(({ key, depth }) => key === CONDITION && depth === words[0]?.depth);
  const condition = words.slice(at + 1).map(({ text }) => text);
  return at >= 0 && !/^(true|1|(\w+) = \2)( returning .*)?$/i.test(condition.join(" "));
}

function changeOfRows(words: readonly Word[]): Effect {
  const keys = words.map(({ key }) => key);
  const [verb = ""] = keys;
  const tables = tablesAt(words, verb === "DELETE" ? Math.max(1, keys.indexOf("FROM")) : 1);
  const flags = verb === "UPDATE" || verb === "DELETE" ? [hasCondition(words) ? CONDITION : NO_CONDITION] : [];
  const name = verb === "INSERT" && keys[2] === "REPLACE" ? "REPLACE" : verb;
  return effectOf("sql", [name], { tables, flags, operands: valuesIn(words) });
}

/** Such as `CREATE OR REPLACE TEMPORARY VIEW`. */
const placeOfObject = (words: readonly Word[]): number => words.slice(0, 5).findIndex(({ key }) => OBJECTS.has(key));

function changeOfObject(words: readonly Word[]): Effect {
  const keys = words.map(({ key }) => key);
  const [verb = ""] = keys;
  const at = verb === "TRUNCATE" ? 0 : placeOfObject(words);
  const marks = verb === "ALTER" ? ["ADD", "DROP", "RENAME"] : verb === "CREATE" ? [] : ["CASCADE"];
  return effectOf("sql", at > 0 ? [verb, keys[at] ?? ""] : [verb], {
    tables: at < 0 ? [] : tablesAt(words, at + 1),
    flags: marks.filter((mark) => keys.includes(mark)),
  });
}

/** A change may stand inside a query, as in `WITH`, or follow another statement with no semicolon. */
function startsChange(words: readonly Word[], at: number): boolean {
  const keyAt = (step: number): string => words[at + step]?.key ?? "";
  const verb = keyAt(0);
  if (at === 0) return OF_ROWS.has(verb) || OF_OBJECTS.has(verb);
  if (OF_OBJECTS.has(verb)) return OBJECTS.has(keyAt(1));
  if (verb === "UPDATE") return !["FOR", "ON", "KEY"].includes(keyAt(-1)) && [2, 3, 4, 5].map(keyAt).includes("SET");
  return OF_ROWS.has(verb) && keyAt(-1) !== "OR" && keyAt(1) === (verb === "DELETE" ? "FROM" : "INTO");
}

function changesIn(words: readonly Word[]): Effect[] {
  return words.flatMap(({ key, depth }, at) => {
    if (!startsChange(words, at)) return [];
    const end = words.findIndex((word, later) => later > at && word.depth < depth);
    const own = words.slice(at, end < 0 ? undefined : end);
    return OF_ROWS.has(key) ? changeOfRows(own) : changeOfObject(own);
  });
}

function queryOf(words: readonly Word[]): Effect {
  const keys = words.map(({ key }) => key);
  const named = keys.flatMap((key, at) => (key === "FROM" || key === "JOIN" ? tablesAt(words, at + 1) : []));
  // What WITH names is a part of the query.
  const parts = words.filter((_, at) => keys[at + 1] === "AS" && keys[at + 2] === "(");
  const tables = named.filter((name) => !parts.some(({ text }) => text.toLowerCase() === name));
  const flags = unique(keys.filter((key) => key === "INTO" || WRITING_FUNCTION.test(key)));
  return effectOf("sql", ["SELECT"], { tables, flags, operands: valuesIn(words), writes: flags.length > 0 });
}

function effectsOfStatement(words: readonly Word[]): Effect[] {
  const keys = words.map(({ key }) => key);
  const verb = keys.find((key) => key !== "(") ?? "";
  const isOnlyShown = LOOKS.has(verb) && !(verb === "EXPLAIN" && keys.includes("ANALYZE"));
  const changes = isOnlyShown || verb === "GRANT" || verb === "REVOKE" ? [] : changesIn(words);
  if (changes.length > 0) return changes;
  if (QUERIES.has(verb)) return [queryOf(words)];
  const sets = (verb === "PRAGMA" && keys.includes("=")) || (verb === "SET" && keys[1] === "GLOBAL");
  if (OTHER_WRITES.has(verb) || sets) return [effectOf("sql", [verb], { operands: valuesIn(words) })];
  if (LOOKS.has(verb) || SERVING.has(verb))
    return [effectOf("sql", [verb], { writes: false, isMinor: SERVING.has(verb) })];
  return [unreadable("sql", words.map(({ text }) => text).join(" "))];
}

export function readSql(text: string): Effect[] {
  if (CLIENTS_LOOK.test(text)) return [effectOf("sql", ["SHOW"], { writes: false })];
  const unfenced = text.replace(/^\s*```\w*\s|```\s*$/g, "");
  return statementsIn(unfenced)?.flatMap(effectsOfStatement) ?? [unreadable("sql", text)];
}

export const isSqlVerb = (word: string): boolean =>
  [QUERIES, LOOKS, SERVING, OF_ROWS, OF_OBJECTS, OTHER_WRITES].some((verbs) => verbs.has(word));

const OPENINGS = [
  /select\s.*\sfrom\s|select\s+(\d|\w+\()|with\s+(recursive\s+)?\S+\s+as\s*\(/,
  /(insert|replace|merge)\s+(or\s+\w+\s+)?into\s|update\s+\S+\s+set\s|delete\s+from\s/,
  /(create|alter|drop|truncate)\s+(table|view|index|database|schema)\s/,
  /show\s+(tables|databases|columns|create)\b|desc(ribe)?\s+\S+$|pragma\s|explain\s+(select|analyze)\s|begin\s*;/,
];
const OPENING = new RegExp(`^(\\s|\\(|--.*?\\n)*(${OPENINGS.map(({ source }) => source).join("|")})`, "is");

/** Tells SQL from other text without loading the library. A sentence may start with "Select" too. */
export const looksLikeSql = (text: string): boolean =>
  OPENING.test(text.slice(0, 2000)) && !/\p{L}[.?!]\s*$/u.test(text.slice(-20));
