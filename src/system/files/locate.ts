import { EVENT_ID, type Event, getScalarValue, parseEvents } from "js-yaml";
import { cached } from "../../core/collections.js";
import { DataError, InputError, type Location, type Where, within } from "../../core/errors.js";
import { forRecentTexts } from "../../core/recent.js";
import { displayPath, isFile } from "./names.js";
import { readText } from "./text.js";

interface Node {
  /** Where it is shown: at its key, if it has one. */
  start: number;
  source?: string;
  children?: Map<string, Node>;
}

function indexOf(text: string, events: Event[]): Node {
  const anchors = new Map<string, Node>();
  let next = 1;
  const read = (): Node => {
    const event = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return { start: 0 };
    const anchor = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return { ...anchors.get(anchor), start: event.anchorStart };
    const scalar = event.type === EVENT_ID.SCALAR;
    const node: Node = scalar
      ? { start: event.valueStart, source: getScalarValue(text, event) }
      : { start: event.start };
    if (anchor) anchors.set(anchor, node);
    if (scalar) return node;
    node.children = new Map();
    while (next < events.length && events[next]?.type !== EVENT_ID.POP) {
      const item = read();
      if (event.type === EVENT_ID.SEQUENCE) node.children.set(String(node.children.size), item);
      else node.children.set(item.source ?? "", { ...read(), start: item.start });
    }
    next++;
    return node;
  };
  return read();
}

/** The YAML at the start of a Markdown file, with its opening line, so that positions in it hold for the file. */
export const frontMatterOf = (text: string): string | undefined => /^\s*---[ \t]*\r?\n.*?\n(?=---)/s.exec(text)?.[0];

const indexes = new Map<string, { text: string; root: Node }>();

/** Drops what is known of a file that is about to be read again. */
export const forgetPositions = (file: string): boolean => indexes.delete(file);

function nodeAt({ file, path }: Where): { text: string; node: Node; exact: boolean } {
  const { text, root } = cached(indexes, file, () => {
    try {
      const whole = readText(file);
      const source = (/\.md$/i.test(file) && frontMatterOf(whole)) || whole;
      return { text: source, root: indexOf(source, parseEvents(source, {})) };
    } catch {
      // Code, or a file that is gone: its name is all that can be given.
      return { text: "", root: { start: 0 } };
    }
  });
  let node = root;
  for (const part of path) {
    const child = node.children?.get(String(part)) ?? node.children?.get("<<")?.children?.get(String(part));
    // A single value may stand where a list is allowed.
    if (!child && part !== 0) return { text, node, exact: false };
    node = child ?? node;
  }
  return { text, node, exact: true };
}

const lineStartsOf = forRecentTexts((text) => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]);

export function locationIn(file: string, text: string, offset: number): Location {
  const starts = lineStartsOf(text);
  const line = Math.max(1, starts.findLastIndex((start) => start <= offset) + 1);
  return { file: displayPath(file), line, column: Math.max(1, offset - (starts[line - 1] ?? 0) + 1) };
}

export function locate(where: Where): Location {
  const { text, node } = nodeAt(where);
  return locationIn(where.file, text, node.start);
}

/** A scalar as it was typed, before `007` became 7. */
export function sourceText(where: Where): string | undefined {
  const { node, exact } = nodeAt(where);
  return exact ? node.source : undefined;
}

export const placeText = ({ file, line, column }: Location): string => `${file}:${line}:${column}`;

/** A file that is yet to be written has no place to name. */
export const errorAt = (where: Where, problem: string, remedy: string): InputError =>
  new InputError(problem, remedy, isFile(where.file) ? placeText(locate(where)) : undefined);

/** Gives a file and line to the mistakes that `read` finds in a value. */
export function readAt<T>(where: Where | undefined, read: () => T, subject = ""): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DataError) || !where) throw error;
    throw errorAt(within(where, ...error.path), subject + error.problem, error.remedy);
  }
}
