import { lintFile } from "../author/lint.js";
import { uniqueBy } from "../core/collections.js";
import { toJson } from "../core/json.js";
import { usualSettings } from "../core/options.js";
import { count } from "../core/text.js";
import { ERROR } from "../lint/types.js";
import { columns } from "../report/terminal.js";
import { findSuite } from "../suite/load.js";
import { skillFilesIn } from "../suite/skills.js";
import { locate, placeText } from "../system/files/locate.js";
import { expand, isFolder, resolveFrom } from "../system/files/names.js";
import { writeWhole } from "../system/files/text.js";
import type { Flags } from "./flags.js";
import { type Host, print } from "./host.js";
import { outputFiles } from "./output-files.js";

const MOST_SHOWN = 10;

export async function lintCommand(flags: Flags, host: Host): Promise<number> {
  const [named] = flags.positionals;
  const folder = resolveFrom(host.cwd, named ?? ".");
  const holdsSkills =
    named !== undefined &&
    isFolder(folder) &&
    expand(folder, "suite.{yaml,yml,json}").length === 0 &&
    skillFilesIn(folder).length > 0;
  const file = holdsSkills ? folder : findSuite(host.cwd, named);
  const outputs = await outputFiles(flags, host, { json: /^\{\s*"findings":/ });
  const {
    remarks: found,
    coverage,
    tools,
  } = await outputs.guarding((signal) => lintFile(file, flags.provider, usualSettings({ ...host, signal })));

  const remarks = uniqueBy(found, ({ message }) => message).sort((a, b) => b.weight - a.weight);
  const findings = remarks.map(({ rule, weight, message, tool, where }) => ({
    level: weight >= ERROR ? "error" : "warning",
    rule,
    message,
    tool,
    location: where && locate(where),
  }));
  const errors = findings.filter(({ level }) => level === "error").length;
  const shown = flags.all ? findings : findings.slice(0, Math.max(errors, MOST_SHOWN));
  const rows = (coverage ?? []).map(({ tool, positive, negative, critical }) => [
    tool,
    ...[positive, negative, critical].map((cases) => String(cases || "–")),
  ]);
  print(host, [
    ...shown.flatMap(({ level, rule, message, location }) => [
      `${level === "error" ? "✗" : "!"} ${rule}${location ? `  ${placeText(location)}` : ""}`,
      `  ${message}`,
    ]),
    shown.length < findings.length && `… and ${findings.length - shown.length} of less weight; --all shows them.`,
    ...(rows.length > 0 ? ["", ...columns([["Cases for", "Positive", "Negative", "Critical"], ...rows])] : []),
    "",
    `${count(tools, "tool")} · ${count(errors, "error")} · ${count(findings.length - errors, "warning")}`,
  ]);
  for (const output of outputs.all) await writeWhole(output.file, `${toJson({ findings, coverage }, 2)}\n`);
  return errors > 0 ? 1 : 0;
}
