import { dirname, resolve } from "node:path";
import { within } from "../core/errors.js";
import { asList, asObject } from "../core/json.js";
import type { Program } from "../core/suite.js";
import { errorAt } from "../system/files/locate.js";
import { isFile, isFolder, resolveFrom, withSlashes } from "../system/files/names.js";
import { namesIn } from "./expectation.js";
import { notFound, type Placed } from "./layers.js";

function readFolder({ value, where }: Placed): string {
  const folder = resolveFrom(dirname(where.file), String(value));
  if (isFolder(folder)) return folder;
  throw notFound(where, "there is no such folder.");
}

/** The `cwd` of a mapping. */
export function folderIn({ value, where }: Placed): Placed | undefined {
  const { cwd } = asObject(value);
  return cwd === undefined ? undefined : { value: cwd, where: within(where, "cwd") };
}

/** A command runs through no shell, in `folder` or else in that of the file that names it. */
export function readProgram({ value, where }: Placed, folder?: Placed): Program {
  const cwd = folder ? readFolder(folder) : dirname(where.file);
  const argv = namesIn(value).map((word) =>
    word.includes("\\") && isFile(resolve(cwd, withSlashes(word))) ? withSlashes(word) : word,
  );
  const [program = ""] = argv;
  if (typeof value === "string" && /\s/.test(program) && !isFile(resolve(cwd, program)))
    throw errorAt(
      where,
      "a command is a list of words, since no shell splits it.",
      `Write [${program.split(/\s+/).join(", ")}].`,
    );
  return { argv, cwd };
}

/** One command, or a list of commands. */
export function readSetup(placed: Placed | undefined): Program[] {
  if (!placed) return [];
  const { value, where } = placed;
  const lists = asList(value).filter(Array.isArray);
  if (lists.length === 0) return [readProgram(placed)];
  if (lists.length < asList(value).length)
    throw errorAt(
      where,
      "setup mixes words with lists of words.",
      "Write one command, or put each command in brackets of its own.",
    );
  return lists.map((command, index) => readProgram({ value: command, where: within(where, index) }));
}
