// An experiment on the user's own agent: the baseline's text is put back in its requests as they pass through.

import { applyEdit, type Edit, reverseEdit } from "../../core/edit.js";
import type { TextChange } from "../../core/hunk.js";
import { asList, type Json, type JsonObject, mapLeaves, toJson } from "../../core/json.js";
import type { Tool } from "../../core/tool.js";
import { textChanges, trimmed } from "../../edits/text-changes.js";
import { readTool } from "../../wire/tools.js";
import type { Wire } from "../../wire/types.js";

const CONTEXT = 40;
// What may be another in the next request: a word with a digit, or the mark for something volatile.
const VARYING = /\[(?:id|folder|volatile)\]|(?<!\S)(?=\S*\d)\S+/;
// A shorter text could be in a request by chance.
const LEAST_TELLING = 20;

/** A prompt may be built anew for each request, so a change is found by as much of its surroundings as is still there. */
function withoutChange<T>(value: T, text: string, { at, before: was, after: now }: TextChange): T {
  const left = text.slice(0, at).split(VARYING).at(-1)?.slice(-CONTEXT) ?? "";
  const right =
    text
      .slice(at + now.length)
      .split(VARYING)[0]
      ?.slice(0, CONTEXT) ?? "";
  for (const [before, after] of [
    [left, right],
    [left, ""],
    ["", right],
    ["", ""],
  ] as const) {
    const sought = before + now + after;
    const isTelling = sought.length >= LEAST_TELLING || (before === left && after === right && sought !== "");
    let isFound = false;
    const changed = mapLeaves(value, (leaf) => {
      if (!isTelling || isFound || typeof leaf !== "string" || !leaf.includes(sought)) return leaf;
      isFound = true;
      return leaf.replace(sought, () => before + was + after);
    });
    if (isFound) return changed;
  }
  return value;
}

function undoInTools(written: readonly Json[], edit: Edit, wire: Wire): Json[] {
  const originals = new Map(written.map((raw) => [readTool(raw), raw] as [Tool, Json]));
  const tools = [...originals.keys()];
  // Another kind of request may have a tool of the same name with a text of its own.
  const isOtherTool =
    edit.part === "description" &&
    !tools.some(({ name, description }) => name === edit.tool && likeText(description, edit.after));
  if (isOtherTool) return [...written];
  const restored = applyEdit({ provider: "", model: "", params: {}, tools }, reverseEdit(edit)).tools;
  return restored.map((tool) => originals.get(tool) ?? wire.writeTool(tool));
}

const likeText = (sent = "", edited = ""): boolean => edited.split(VARYING).every((piece) => sent.includes(piece));

function undo(request: JsonObject, edit: Edit, wire: Wire): JsonObject {
  if (edit.part === "model") return { ...request, model: edit.before.model };
  if (edit.part === "params") {
    const { before, after } = edit;
    const keys = Object.keys({ ...before, ...after }).filter((key) => toJson(before[key]) !== toJson(after[key]));
    return { ...request, ...Object.fromEntries(keys.map((key) => [key, before[key]])) };
  }
  if (edit.part !== "system") return { ...request, tools: undoInTools(asList(request.tools ?? []), edit, wire) };
  const told = Object.fromEntries([...asList(wire.instructions), wire.history].map((key) => [key, request[key]]));
  const { system: text = "" } = edit.after;
  const changes = textChanges(edit.before.system ?? "", text).map(trimmed);
  // From the last to the first, so that what comes before each is still as the change has it.
  return { ...request, ...changes.reduceRight((sofar, change) => withoutChange(sofar, text, change), told) };
}

export function withoutEdits(request: JsonObject, edits: readonly Edit[], wire: Wire): JsonObject {
  if (edits.length === 0) return request;
  const offered = asList(request.tools ?? [])
    .map((tool) => readTool(tool).name)
    .sort();
  const applies = (edit: Edit): boolean =>
    edit.part === "description" || edit.part === "schema"
      ? offered.includes(edit.tool)
      : edit.part !== "text" && edit.kind?.tools.join() === offered.join();
  return edits.filter(applies).reduce((changed, edit) => undo(changed, edit, wire), request);
}
