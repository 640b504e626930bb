// Makes the JSON Schema that validates and masks a report from the report's types, so that the two cannot differ.
import { writeFileSync } from "node:fs";
import { createGenerator } from "ts-json-schema-generator";

const withoutProse = (key, value) => (key === "description" && typeof value === "string" ? undefined : value);

const nameIn = (part) => part?.$ref && decodeURIComponent(part.$ref.replace("#/definitions/", ""));

/** The generator names an instance of a generic type after places in files, which would differ from build to build. */
function withGenericsInPlace(definitions) {
  const inPlace = (key, value) => {
    const name = nameIn(value);
    if (key.includes("<")) return undefined;
    return name?.includes("<") ? { ...value, $ref: undefined, ...definitions[name] } : withoutProse(key, value);
  };
  return JSON.parse(JSON.stringify(definitions, inPlace));
}

/** The places in a schema that can hold any text, and do not say where it came from. */
export function textsWithNoOrigin(part, definitions, place = "Report") {
  if (part.origin || part.pattern || part.enum || part.const !== undefined) return [];
  const name = nameIn(part);
  if ([part.type].flat().includes("string") || name === "Json" || name === "JsonObject") return [place];
  const inner = [definitions[name], part.items, part.additionalProperties, part.anyOf].flat();
  return [
    ...inner.flatMap((other) => (typeof other === "object" ? textsWithNoOrigin(other, definitions, place) : [])),
    ...Object.entries(part.properties ?? {}).flatMap(([key, field]) =>
      textsWithNoOrigin(field, definitions, `${place}.${key}`),
    ),
  ];
}

export function writeReportSchema() {
  const generator = createGenerator({
    path: "src/core/report.ts",
    tsconfig: "tsconfig.json",
    skipTypeCheck: true,
    extraTags: ["restorable", "origin"],
    // A later release may add fields without a new format.
    additionalProperties: true,
  });
  const { $ref, definitions: generated } = generator.createSchema("Report");
  const definitions = withGenericsInPlace(generated);
  // The generator gives an empty schema, which lets anything through, for a type that it cannot follow.
  if (/(?<!"not"):\{\}/.test(JSON.stringify(definitions)))
    throw new Error("A type in the report is too clever for its schema.");
  const unsaid = new Set(textsWithNoOrigin({ $ref }, definitions));
  if (unsaid.size > 0)
    throw new Error(`These texts do not say where they came from: ${[...unsaid].join(", ")}. See src/core/origin.ts.`);
  // Any JSON is let through unread, since the validator knows no integer beyond 2^53.
  const schema = { $ref, definitions: { ...definitions, Json: {}, JsonObject: { type: "object" } } };
  writeFileSync("src/store/report.schema.json", `${JSON.stringify(schema, null, 1)}\n`);
}
