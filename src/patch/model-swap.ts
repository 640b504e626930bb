// Reads from two versions of some files which model takes the place of a logged one.

import { diffArrays } from "diff";
import { frontMatterOf } from "../system/files/locate.js";
import { type FileKind, kindOfFile } from "./literals/index.js";
import { placesOfSender, type Sender } from "./senders.js";
import type { FileVersions, PlaceInFile } from "./versions.js";

const NAME = /[\w@][\w.:/@-]*\w/g;
const VENDOR = /^[\w-]+[/:](?=[a-z])/i;
const MOST_DIFFERENCES = 2000;
const LONGEST_LEAD = 80;

/** A place where the old version names the model. */
interface Naming extends PlaceInFile {
  /** What stands there now, if that is another name. */
  successor?: string;
}

/** A log may have the name that answered, which has a date, and code may have a gateway's prefix. */
export const bareModelName = (name: string): string =>
  name.replace(VENDOR, "").replace(/-(\d{4}-\d\d-\d\d|\d{8})$/, "");

export const namesModelIn = (text: string, logged: string): boolean =>
  (text.match(NAME) ?? []).some((name) => bareModelName(name) === bareModelName(logged));

/** A word that may be a model's name. */
interface Name {
  name: string;
  offset: number;
  /** The word before a name with a digit, such as its key. It tells whose model is whose when two agents trade. */
  lead: string;
}

function namesIn(text: string, kind: FileKind): Name[] {
  const settings = kind === "prose" ? (frontMatterOf(text) ?? "") : text;
  const isName = ({ index }: RegExpExecArray): boolean => kind !== "code" || /["'`]/.test(text.charAt(index - 1));
  const all = [...settings.matchAll(NAME)].filter(isName);
  return all.map(({ 0: name, index: offset }) => {
    const line =
      text
        .slice(Math.max(0, offset - LONGEST_LEAD), offset)
        .split("\n")
        .at(-1) ?? "";
    return { name, offset, lead: /\d/.test(name) ? (line.match(/\w+/g)?.at(-1) ?? "") : "" };
  });
}

function namingsIn(source: FileVersions, logged: string): Naming[] {
  const { file, before, after } = source;
  const kind = kindOfFile(file);
  if (!before.includes(bareModelName(logged))) return [];
  const old = namesIn(before, kind);
  const comparator = (a: Name, b: Name): boolean => a.name === b.name && a.lead === b.lead;
  const parts = diffArrays(old, namesIn(after, kind), { comparator, maxEditLength: MOST_DIFFERENCES }) ?? [];
  const successors = new Map<Name, Name | undefined>();
  for (const [place, { removed, value }] of parts.entries()) {
    const added = removed && parts[place + 1]?.added ? (parts[place + 1]?.value ?? []) : [];
    for (const [nth, gone] of removed ? value.entries() : []) {
      const likeliest = added.find(({ name }) => name === gone.name) ?? added.find(({ name }) => /\d/.test(name));
      successors.set(gone, added.length === value.length ? added[nth] : likeliest);
    }
  }
  return old
    .filter(({ name }) => bareModelName(name) === bareModelName(logged))
    .map((named) => {
      const { name = named.name } = successors.get(named) ?? {};
      const hasPrefix = VENDOR.test(named.name) && !VENDOR.test(logged);
      const successor = hasPrefix ? name.replace(VENDOR, "") : name;
      return { source, offset: named.offset, successor: name === named.name ? undefined : successor };
    });
}

/** Where it cannot be told which naming is the sender's, any swap counts. */
export function successorOf(logged: string, sender: Sender, files: readonly FileVersions[]): string | undefined {
  const namings = files.flatMap((source) => namingsIn(source, logged));
  if (!namings.some(({ successor }) => successor)) return undefined;
  return placesOfSender(sender, namings, files).find(({ successor }) => successor)?.successor;
}
