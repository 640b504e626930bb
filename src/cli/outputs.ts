import type { Report } from "../core/report.js";
import { toJunit } from "../report/junit.js";
import { toMarkdown } from "../report/markdown.js";
import { toTerminal } from "../report/terminal.js";
import type { Means } from "../report/words/advice.js";
import { reportFor } from "../store/audience.js";
import { writeReport } from "../store/file.js";
import { writeWhole } from "../system/files/text.js";
import { exitStatusOf } from "../verdict/verdict.js";
import type { Flags } from "./flags.js";
import { type Host, startingOn, wantsColour } from "./host.js";
import { outputFiles } from "./output-files.js";

const WRITERS: Record<string, (file: string, report: Report, means: Omit<Means, "code">) => Promise<void>> = {
  json: writeReport,
  junit: (file, report) => writeWhole(file, toJunit(report)),
  html: async (file, report, means) => writeWhole(file, (await import("../report/page/page.js")).toHtml(report, means)),
  // Empty where there is no fix, so that an earlier run's is never left to be applied.
  patch: (file, report) => writeWhole(file, report.fix?.patch ?? ""),
  markdown: (file, report, means) => writeWhole(file, toMarkdown(report, means)),
};

const OPENINGS = {
  json: /^\{\s*"format": ?\d/,
  junit: /<testsuites name="routecheck"/,
  html: /^<!doctype html>.*default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-/s,
  patch: /^--- a\/.*\n\+\+\+ b\//,
  markdown: /^### \S+ Tool routing: /,
};

/** Checks the output paths, has the report made, shows it, and gives the exit status. `inputs` are reports to be kept. */
export async function withOutputs(
  flags: Flags,
  host: Host,
  make: (signal: AbortSignal) => Promise<Report>,
  inputs?: readonly string[],
): Promise<number> {
  const outputs = await outputFiles(flags, host, OPENINGS, inputs);
  const report = await outputs.guarding(make);
  const means = { ...startingOn(host), reportFile: flags.json, patchFile: flags.patch };
  host.stdout.write(toTerminal(report, wantsColour(host), means));
  // A page is opened where it was made. The other files are made to be passed on.
  const passedOn = reportFor("anyone", report);
  for (const { flag, file } of outputs.all) await WRITERS[flag]?.(file, flag === "html" ? report : passedOn, means);
  return exitStatusOf(report);
}
