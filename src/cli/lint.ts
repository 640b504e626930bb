import { openAgent } from "../agents/open.js";
import { withWorkspace } from "../agents/workspace.js";
import { uniqueBy } from "../core/collections.js";
import type { Where } from "../core/errors.js";
import { asObject, toJson } from "../core/json.js";
import { count } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import { type Coverage, caseRemarks, coverageOf } from "../lint/cases.js";
import { providerRemarks, wordingRemarks } from "../lint/tools.js";
import { ERROR, type Remark } from "../lint/types.js";
import { columns } from "../report/terminal.js";
import { findSuite } from "../suite/load.js";
import { checkToolSchemas, loadTools, toolPlaces } from "../suite/tool-sources.js";
import { readData } from "../system/data.js";
import { locate, placeText } from "../system/locate.js";
import { isModulePath } from "../system/modules.js";
import { resolveFrom } from "../system/paths.js";
import { writeWhole } from "../system/text.js";
import { isWireName } from "../wire/index.js";
import { readFlags } from "./flags.js";
import { type Host, print } from "./host.js";

const MOST_SHOWN = 10;

interface Linted {
  remarks: Remark[];
  coverage?: Coverage[];
  tools: number;
}

function onTools(tools: readonly Tool[], provider: string | undefined, places: ReadonlyMap<string, Where>): Remark[] {
  const isModule = provider !== undefined && !isWireName(provider);
  const remarks = [...providerRemarks(tools, isModule ? undefined : provider), ...wordingRemarks(tools)];
  return remarks.map((remark) => ({ ...remark, where: places.get(`tools.${remark.tool}`) }));
}

async function lintToolsFile(file: string, provider: string | undefined, { env }: Host): Promise<Linted> {
  const loaded = await loadTools({ value: file, where: { file, path: [] } }, env);
  checkToolSchemas(loaded);
  return { remarks: onTools(loaded.tools, provider, new Map(toolPlaces(loaded))), tools: loaded.tools.length };
}

function lintSuite(file: string, chosen: string | undefined, host: Host): Promise<Linted> {
  return withWorkspace({ ...host, suite: file }, async (workspace) => {
    const { suite } = workspace;
    const { agent, cases, files } = suite;
    const [first] = cases.filter((testCase) => !testCase.script && !testCase.invoke);
    const captured =
      !agent.tools && agent.kind === "command" && first
        ? (await (await openAgent(suite, workspace)).prepare({ ...first, without: [] }, 0)).offered
        : undefined;
    const agentTools = agent.tools ?? captured;
    const provider = chosen ?? (agent.kind === "model" ? agent.provider : undefined);
    const ofCases = cases.flatMap(({ tools, where }) =>
      tools ? onTools(tools, provider, new Map()).map((remark) => ({ ...remark, where })) : [],
    );
    const all = [
      ...new Map(
        [...(agentTools ?? []), ...cases.flatMap(({ tools }) => tools ?? [])].map((tool) => [tool.name, tool]),
      ).values(),
    ];
    const remarks = [
      ...onTools(agentTools ?? [], provider, files.places),
      ...ofCases,
      ...caseRemarks({ ...suite, agent: { ...agent, tools: agentTools } }),
    ];
    return workspace.secrets.mask({ remarks, coverage: coverageOf(all, cases), tools: all.length });
  });
}

export async function lintCommand(args: string[], host: Host): Promise<number> {
  const flags = readFlags(args, { values: ["json", "provider"], switches: ["all"], mostPositionals: 1 });
  const file = findSuite(host.cwd, flags.positionals[0]);
  const document = isModulePath(file) ? [] : readData(file);
  const isToolsFile =
    Array.isArray(document) || (asObject(document).tools !== undefined && asObject(document).agent === undefined);
  const {
    remarks: found,
    coverage,
    tools,
  } = await (isToolsFile ? lintToolsFile : lintSuite)(file, flags.one("provider"), host);

  const remarks = uniqueBy(found, ({ message }) => message).sort((a, b) => b.weight - a.weight);
  const findings = remarks.map(({ rule, weight, message, tool, where }) => ({
    level: weight >= ERROR ? "error" : "warning",
    rule,
    message,
    tool,
    location: where && locate(where),
  }));
  const errors = findings.filter(({ level }) => level === "error").length;
  const shown = flags.has("all") ? findings : findings.slice(0, Math.max(errors, MOST_SHOWN));
  const rows = (coverage ?? []).map(({ tool, positive, negative, critical }) => [
    tool,
    ...[positive, negative, critical].map((cases) => String(cases || "–")),
  ]);
  print(host, [
    ...shown.flatMap(({ level, rule, message, location }) => [
      `${level === "error" ? "✗" : "!"} ${rule}${location ? `  ${placeText(location)}` : ""}`,
      `  ${message}`,
    ]),
    ...(shown.length < findings.length
      ? [`… and ${findings.length - shown.length} of less weight; --all shows them.`]
      : []),
    ...(rows.length > 0 ? ["", ...columns([["Cases for", "Positive", "Negative", "Critical"], ...rows])] : []),
    "",
    `${count(tools, "tool")} · ${count(errors, "error")} · ${count(findings.length - errors, "warning")}`,
  ]);
  for (const path of flags.all("json"))
    await writeWhole(resolveFrom(host.cwd, path), `${toJson({ findings, coverage }, 2)}\n`);
  return errors > 0 ? 1 : 0;
}
