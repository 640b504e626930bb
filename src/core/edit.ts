import type { Address, Definition } from "./agent.js";
import type { Location } from "./errors.js";
import type { JsonObject } from "./json.js";
import type { Tool } from "./tool.js";
import type { Call } from "./trace.js";

export type ModelChoice = Address & Pick<Definition, "model">;
export type Instructions = Pick<Definition, "system" | "frame">;

/** For an agent that sends several kinds of request: the one that an edit is in, known by the tools that it offers. */
export interface RequestKind {
  id: string;
  tools: string[];
}

/** One difference between two definitions, as data. It can be applied, and so can its reverse. */
export type Edit = {
  kind?: RequestKind;
  /** For some hunks of a larger edit: a digest that tells which. */
  only?: string;
} & (
  | { part: "model"; before: ModelChoice; after: ModelChoice }
  | { part: "params"; before: JsonObject; after: JsonObject }
  | { part: "system"; before: Instructions; after: Instructions }
  | { part: "toolOrder"; before: string[]; after: string[] }
  | { part: "added" | "removed"; tool: string; definition: Tool; position: number }
  | { part: "description"; tool: string; before: string | undefined; after: string | undefined }
  | { part: "schema"; tool: string; before: Tool; after: Tool }
  /** What a real tool gave for the same arguments. It is no part of a definition. */
  | { part: "result"; tool: string; before: Call[]; after: Call[] }
  | TextEdit
);

/** A text that is edited wherever a request holds it. It is no part of a definition either, and goes with a scene. */
export interface TextEdit {
  part: "text";
  id: string;
  /** As a source file has it, with its holes, or as the agent was seen to send it. */
  before: string;
  after: string;
  /** For a source file's: where it is now. */
  location?: Location;
  /** Texts beside it that share words with it, and are not edited. */
  rivals?: string[];
  /** It is a transcript of example turns, and takes the place of whole messages. */
  isOfExamples?: boolean;
}

/** Its name as a cause, such as `tools.issue_refund.description`. */
export function editName(edit: Edit): string {
  if (!("tool" in edit)) return edit.part;
  return "definition" in edit ? `tools.${edit.tool}` : `tools.${edit.tool}.${edit.part}`;
}

/** Tells apart edits of one name, such as those to the prompts of two sub-agents. */
export const editKey = (edit: Edit): string =>
  [editName(edit), edit.part === "text" ? edit.id : edit.kind?.id, edit.only].filter(Boolean).join("@");

export function reverseEdit(edit: Edit): Edit {
  if ("definition" in edit) return { ...edit, part: edit.part === "added" ? "removed" : "added" };
  return { ...edit, before: edit.after, after: edit.before } as Edit;
}

function applyToTools(tools: Tool[], edit: Edit): Tool[] {
  const changing = (name: string, change: (tool: Tool) => Tool): Tool[] =>
    tools.map((tool) => (tool.name === name ? change(tool) : tool));
  switch (edit.part) {
    case "added":
      return tools.toSpliced(edit.position, 0, edit.definition);
    case "removed":
      return tools.filter((tool) => tool.name !== edit.tool);
    case "description":
      return changing(edit.tool, (tool) => ({ ...tool, description: edit.after }));
    case "schema":
      return changing(edit.tool, ({ description }) => ({ ...edit.after, description }));
    case "toolOrder": {
      const rank = ({ name }: Tool): number =>
        edit.after.includes(name) ? edit.after.indexOf(name) : edit.after.length;
      return tools.toSorted((a, b) => rank(a) - rank(b));
    }
    default:
      return tools;
  }
}

export function applyEdit(definition: Definition, edit: Edit): Definition {
  if (edit.part === "model" || edit.part === "system") return { ...definition, ...edit.after };
  if (edit.part === "params") return { ...definition, params: edit.after };
  return { ...definition, tools: applyToTools(definition.tools, edit) };
}
