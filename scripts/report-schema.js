// Makes the JSON Schema that validates and masks a report from the report's types, so that the two cannot differ.
import { writeFileSync } from "node:fs";
import { createGenerator } from "ts-json-schema-generator";

const withoutProse = (key, value) => (key === "description" && typeof value === "string" ? undefined : value);

export function writeReportSchema() {
  const generator = createGenerator({
    path: "src/core/report.ts",
    tsconfig: "tsconfig.json",
    skipTypeCheck: true,
    extraTags: ["restorable"],
    // A later release may add fields without a new format.
    additionalProperties: true,
  });
  const { $ref, definitions } = generator.createSchema("Report");
  // The generator gives an empty schema, which lets anything through, for a type that it cannot follow.
  if (/(?<!"not"):\{\}/.test(JSON.stringify(definitions)))
    throw new Error("A type in the report is too clever for its schema.");
  // Any JSON is let through unread, since the validator knows no integer beyond 2^53.
  const schema = { $ref, definitions: { ...definitions, Json: {}, JsonObject: { type: "object" } } };
  writeFileSync("src/store/report.schema.json", `${JSON.stringify(schema, withoutProse, 1)}\n`);
}
