import { basename, dirname } from "node:path";
import { unique } from "../core/collections.js";
import type { Where } from "../core/errors.js";
import { asList, asObject } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import { readData } from "../system/files/data.js";
import { errorAt, frontMatterOf, locate, placeText } from "../system/files/locate.js";
import { expand, isFolder, resolveFrom } from "../system/files/names.js";
import { readText } from "../system/files/text.js";
import { NO_PARAMETERS } from "../wire/common.js";
import { notFound, type Placed } from "./layers.js";

export interface PlacedTool {
  tool: Tool;
  where: Where;
}

// Claude Code lists a skill by its description and its when_to_use, and cuts the two at this length.
const LONGEST_LISTING = 1536;

function readSkill(file: string): { skill: PlacedTool; isOffered: boolean } {
  const where = { file, path: [] };
  const front = asObject(readData(file, frontMatterOf(readText(file)) ?? ""));
  const { name = basename(dirname(file)), description, when_to_use: when } = front;
  if (typeof description !== "string" || description.trim() === "")
    throw errorAt(
      where,
      "this skill has no description.",
      "Start the file with name and description, between two lines of ---.",
    );
  const tool: Tool = {
    name: String(name),
    description: [description, ...asList(when)]
      .map((text) => String(text ?? "").trim())
      .filter(Boolean)
      .join("\n")
      .slice(0, LONGEST_LISTING),
    parameters: NO_PARAMETERS,
    kind: "function",
    shape: "bare",
  };
  return { skill: { tool, where }, isOffered: front["disable-model-invocation"] !== true };
}

// Skills are usually kept in a hidden folder, such as .claude.
export const skillFilesIn = (folder: string): string[] =>
  isFolder(folder) ? unique(["**", ".*/**"].flatMap((below) => expand(folder, `${below}/SKILL.md`))) : [];

/** Each SKILL.md under a folder as a tool. A model chooses a skill by its listing alone. */
export function readSkills({ value, where }: Placed): PlacedTool[] {
  const folder = resolveFrom(dirname(where.file), String(value));
  const files = skillFilesIn(folder);
  if (files.length === 0) throw notFound(where, `there is no SKILL.md under ${value}.`);
  const skills = files.map(readSkill).flatMap(({ skill, isOffered }) => (isOffered ? skill : []));
  for (const { tool, where: own } of skills) {
    const first = skills.find((other) => other.tool.name === tool.name)?.where ?? own;
    if (first !== own)
      throw errorAt(own, `the skill at ${placeText(locate(first))} is called ${tool.name} too.`, "Rename one.");
  }
  return skills;
}
