import { Ajv2020 } from "ajv/dist/2020.js";
import { once } from "../core/collections.js";
import { DataError } from "../core/errors.js";
import { asObject, asText, type Json } from "../core/json.js";
import { FORMAT, type Report } from "../core/report.js";
import { clip } from "../core/text.js";
import { VERSION } from "../core/version.js";
import { withSummary } from "../summary/summary.js";
import { upToDate } from "./migrate.js";
import { REPORT_SCHEMA } from "./schema.js";
import { FILE_FORMAT } from "./tool-lists.js";

const validator = once(() => {
  const ajv = new Ajv2020({
    strict: false,
    validateSchema: false,
    meta: false,
    inlineRefs: 2,
    code: { optimize: false },
  });
  return ajv.compile<Report>(REPORT_SCHEMA);
});

const notWhole = (why: string): DataError =>
  new DataError(`this is not a whole routecheck report (${why}).`, "Write it again with routecheck run --json.");

function tooNew(format: number, version: string | undefined): DataError {
  const isKnown = version !== undefined && version !== VERSION;
  return new DataError(
    `this report is in format ${format}, and routecheck ${VERSION} reads formats up to ${FILE_FORMAT}.`,
    `Upgrade to ${isKnown ? `routecheck ${clip(version, 30)} or later` : "a later routecheck"}.`,
  );
}

/** A parsed report of any release, as this one holds reports in memory. */
export function checkReport(value: Json | undefined): Report {
  const written = asObject(value);
  const { format } = written;
  if (typeof format === "number" && format > FILE_FORMAT) throw tooNew(format, asText(written.version));
  if (format !== FORMAT && format !== FILE_FORMAT) throw notWhole("it has no format");
  const report: unknown = upToDate(written);
  const validate = validator();
  if (validate(report)) return withSummary(report);
  const [error] = validate.errors ?? [];
  throw notWhole(`${error?.instancePath || "it"} ${error?.message}`);
}
