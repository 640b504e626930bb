import { distance } from "fastest-levenshtein";
import { remembered } from "../core/collections.js";
import { DataError, type Pointer } from "../core/errors.js";
import { asObject, type Json, type JsonObject, objectsIn, own } from "../core/json.js";
import { suggest } from "../core/text.js";
import { findTool, type Tool } from "../core/tool.js";
import { partsOf } from "../grade/structure.js";
import { hasUnlistedMembers } from "../wire/tools.js";

/** The suite's `checks` module. Its path is relative to the suite's folder. */
export type ChecksModule = { file: string; code: string; names?: string[] };

/** What the parts of a case are checked against as they are read. */
export interface Scope {
  /** The tools whose names may be used. Undefined if they are not known before the agent runs. */
  tools?: readonly Tool[];
  checks?: ChecksModule;
  /** How a number was typed, where that may differ from its value. */
  typed?: (path: Pointer) => string | undefined;
}

export function checkToolName(name: string, verb: string, path: Pointer, scope: Scope): string {
  const { tools } = scope;
  if (!tools || findTool(tools, name) || tools.some(hasUnlistedMembers)) return name;
  throw new DataError(
    `${verb} ${name}, which the agent does not have.`,
    suggest(
      name,
      tools.map((tool) => tool.name),
    ),
    path,
  );
}

/** A suite may forbid or mock a tool that is not there, as before it is added. A near miss, though, is a typo. */
export function checkNotMisspelt(name: string, verb: string, path: Pointer, scope: Scope): string {
  const isNear = (tool: Tool): boolean =>
    distance(name.toLowerCase(), tool.name.toLowerCase()) <= Math.min(2, name.length / 4);
  return !name.includes("*") && scope.tools?.some(isNear) ? checkToolName(name, verb, path, scope) : name;
}

// Thousands of cases may expect one tool.
const partsIn = remembered((root: JsonObject) => remembered((schema: JsonObject) => partsOf(schema, root)));

/** The schemas that describe one place in a tool's arguments. */
export class SchemaView {
  private constructor(
    private readonly root: JsonObject,
    private readonly parts: JsonObject[],
  ) {}

  static of(root: JsonObject = {}): SchemaView {
    return new SchemaView(root, partsIn(root)(root));
  }

  at(key: string | number): SchemaView {
    const children = this.parts.map((part): Json | undefined =>
      typeof key === "number" ? part.items : own(asObject(part.properties), key),
    );
    return new SchemaView(this.root, objectsIn(children).flatMap(partsIn(this.root)));
  }

  get isKnown(): boolean {
    return this.parts.length > 0;
  }

  get types(): string[] {
    return this.parts.flatMap((part) => (part.type === undefined ? [] : [part.type].flat().map(String)));
  }
}
