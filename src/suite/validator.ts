// The build puts the generated code in this file's place, since compiling the schema takes a fifth of a short run.
import { Ajv2020 } from "ajv/dist/2020.js";
import { SUITE_SCHEMA } from "./schema.js";

export const ajv = new Ajv2020({
  strict: false,
  allErrors: true,
  verbose: true,
  inlineRefs: false,
  code: { source: true, esm: true },
});

export const validate = ajv.compile(SUITE_SCHEMA);
