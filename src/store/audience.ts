// The one place that decides who may read what of a report. It goes by the origins in the report's types.

import { cached, groupBy } from "../core/collections.js";
import { asList, asObject, asText, isObject, type JsonObject, objectsIn, toJson } from "../core/json.js";
import type { Report } from "../core/report.js";
import { branchesIn, REPORT_SCHEMA } from "./schema.js";

/** `own-machine` is a person's own terminal and page. `minimal` is anyone, under `privacy: minimal`. */
export type Audience = "own-machine" | "anyone" | "minimal";

type Change = (value: unknown) => unknown;

/** The keys of a suite under which there are only names, numbers and further such keys. */
const OUTLINE = [
  ...["defaults", "id", "critical", "review", "holdout", "tags", "trials", "turns", "without", "aside", "until"],
  ...[
    "expect",
    "calls",
    "tool",
    "optional",
    "anyOrder",
    "together",
    "order",
    "never",
    "first",
    "failedAttempts",
    "anyOf",
  ],
];
/** Those under which the keys are names too. */
const KEPT_WHOLE = [
  "counts",
  "contracts",
  "ignore",
  "formats",
  "checks",
  "traffic",
  "models",
  "effort",
  "prices",
  "costs",
];

function outlineOf(written: unknown): unknown {
  if (Array.isArray(written)) return written.map(outlineOf);
  if (!isObject(written)) return written;
  const entries = Object.entries(written).flatMap(([key, item]) => {
    if (KEPT_WHOLE.includes(key)) return [[key, item]];
    return OUTLINE.includes(key) ? [[key, outlineOf(item)]] : [];
  });
  return Object.fromEntries(entries);
}

const WITHHELD: Record<Audience, string[]> = {
  "own-machine": [],
  anyone: ["private-log"],
  minimal: ["private-log", "content", "suite"],
};

const EMPTY: Record<string, unknown> = { null: null, string: "", array: [], object: {} };

/** What stands in a field that is withheld and cannot be left out. */
function emptyValue(branches: readonly JsonObject[]): unknown {
  const types = branches.flatMap(({ type }) => asList(type));
  return EMPTY[Object.keys(EMPTY).find((type) => types.includes(type)) ?? "null"];
}

// A trace or a tool stands in dozens of places in the report's types.
const projections = new Map<string, { project?: Change }>();

function projectionOf(schemas: readonly JsonObject[], withheld: string[], isRequired = true): Change | undefined {
  const key = toJson([schemas, withheld, isRequired]);
  return cached(projections, key, () => ({ project: newProjection(schemas, withheld, isRequired) })).project;
}

/** Undefined where nothing in such a value is withheld. An object that is rebuilt keeps only the fields of its type. */
function newProjection(schemas: readonly JsonObject[], withheld: string[], isRequired: boolean): Change | undefined {
  const branches = schemas.flatMap(branchesIn);
  const origin = branches.map((branch) => asText(branch.origin)).find(Boolean);
  if (origin && withheld.includes(origin))
    return origin === "suite" ? outlineOf : () => (isRequired ? emptyValue(branches) : undefined);

  const items = objectsIn(branches.map((branch) => branch.items));
  const ofItem = items.length > 0 ? projectionOf(items, withheld) : undefined;
  if (ofItem) return (value) => (Array.isArray(value) ? value.map(ofItem) : value);

  const required = branches.flatMap((branch) => asList(branch.required));
  const declared = groupBy(
    branches.flatMap(({ properties }) => Object.entries(asObject(properties))),
    ([key]) => key,
  );
  const fields = [...declared].map(([key, same]) => ({
    key,
    project: projectionOf(objectsIn(same.map(([, schema]) => schema)), withheld, required.includes(key)),
  }));
  if (!fields.some(({ project }) => project)) return undefined;
  return (value) => {
    if (!isObject(value)) return value;
    const present = fields.filter(({ key }) => value[key] !== undefined);
    return Object.fromEntries(present.map(({ key, project }) => [key, project ? project(value[key]) : value[key]]));
  };
}

/** The report as this audience may have it. Every form of it that leaves the machine has been through here. */
export function reportFor(audience: Audience, report: Report): Report {
  const withheld = WITHHELD[audience];
  const project = withheld.length > 0 && projectionOf([REPORT_SCHEMA], withheld);
  return project ? (project(report) as Report) : report;
}
