import type { Report } from "../core/report.js";
import { toMarkdown } from "../report/markdown.js";
import { toTerminal } from "../report/terminal.js";
import type { Means } from "../report/words/next.js";
import { writeReport } from "../store/file.js";
import { resolveFrom } from "../system/paths.js";
import { prepareOutput, writeWhole } from "../system/text.js";
import { exitStatusOf } from "../verdict/status.js";
import type { Flags } from "./flags.js";
import { type Host, wantsColour } from "./host.js";

const WRITERS: Record<string, (file: string, report: Report, means: Omit<Means, "code">) => Promise<void>> = {
  json: writeReport,
  junit: async (file, report) => writeWhole(file, (await import("../report/junit.js")).toJunit(report)),
  html: async (file, report, means) => writeWhole(file, (await import("../report/page/page.js")).toHtml(report, means)),
  // Empty where there is no fix, so that an earlier run's is never left to be applied.
  patch: (file, report) => writeWhole(file, report.fix?.patch ?? ""),
  markdown: (file, report, means) => writeWhole(file, toMarkdown(report, means)),
};

export const OUTPUT_FLAGS = Object.keys(WRITERS);

/** Checks the output paths now, and gives the function that shows a report and tells the exit status. */
export function outputsFor(flags: Flags, host: Host): (report: Report) => Promise<number> {
  const wanted = Object.entries(WRITERS).flatMap(([name, write]) =>
    flags.all(name).map((path) => ({ write, file: resolveFrom(host.cwd, path) })),
  );
  for (const { file } of wanted) prepareOutput(file);
  const means = { reportFile: flags.one("json"), patchFile: flags.one("patch") };
  return async (report) => {
    host.stdout.write(toTerminal(report, wantsColour(host), means));
    for (const { write, file } of wanted) await write(file, report, means);
    return exitStatusOf(report);
  };
}
