import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { info } from "@actions/core";
import { messageOf } from "../core/errors.js";
import type { Report } from "../core/report.js";
import { REPORT_FILE, upload } from "../github/artifacts.js";
import type { PageOptions } from "../report/page/notices.js";
import { toHtml } from "../report/page/page.js";
import { writeReport } from "../store/file.js";
import { writeWhole } from "../system/files/text.js";
import { type Job, warn } from "./job.js";

/** Outside the workspace, which is the user's. */
export async function saveReport(job: Job, report: Report): Promise<string> {
  const file = join(await mkdtemp(join(job.env.RUNNER_TEMP ?? tmpdir(), "routing-report-")), REPORT_FILE);
  await writeReport(file, report);
  return file;
}

export const PATCH_FILE = "fix.patch";

/** Writes the page, and the patch if there is one, beside the report. Gives their paths. */
export async function saveBeside(reportFile: string, report: Report, options: PageOptions): Promise<string[]> {
  const page = reportFile.replace(/json$/, "html");
  const patch = join(dirname(reportFile), PATCH_FILE);
  await writeWhole(page, toHtml(report, options));
  if (!report.fix?.patch) return [page];
  await writeWhole(patch, report.fix.patch);
  return [page, patch];
}

/** Gives the artifact's address, or undefined if it could not be stored. */
export async function store(job: Job, name: string, files: [string, ...string[]]): Promise<string | undefined> {
  if (!job.env.ACTIONS_RESULTS_URL) return void info(`There is no artifact service here, so ${name} is not stored.`);
  try {
    return `${job.runUrl}/artifacts/${await upload(name, files)}`;
  } catch (error) {
    return void warn(job, `${name} was not stored: ${messageOf(error)}`);
  }
}
