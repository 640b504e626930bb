import { toolsOfAgent } from "../agents/start.js";
import type { ProcessSettings } from "../core/agent.js";
import { asksModel } from "../core/case.js";
import { uniqueBy } from "../core/collections.js";
import type { Where } from "../core/errors.js";
import { asObject } from "../core/json.js";
import { sceneOf } from "../core/scene.js";
import type { Tool } from "../core/tool.js";
import { caseRemarks } from "../lint/cases.js";
import { contradictions } from "../lint/contradictions.js";
import { coverageOfTools, type ToolCoverage } from "../lint/coverage.js";
import { hostRemarks } from "../lint/hosts.js";
import { providerRemarks } from "../lint/rejections.js";
import { wordingRemarks } from "../lint/tools.js";
import type { Remark } from "../lint/types.js";
import { quoting } from "../report/words/quote.js";
import { checkToolSchemas, loadTools, toolPlaces } from "../suite/tool-sources.js";
import { readData } from "../system/files/data.js";
import { isFolder } from "../system/files/names.js";
import { isModulePath } from "../system/process/modules.js";
import { findProvider } from "../wire/index.js";
import { type Workspace, withWorkspace } from "../workspace/workspace.js";

export interface Linted {
  remarks: Remark[];
  coverage?: ToolCoverage[];
  tools: number;
}

function remarksOnTools(
  tools: readonly Tool[],
  provider: string | undefined,
  placeOf: (tool?: string) => Where | undefined,
): Remark[] {
  const remarks = [
    ...hostRemarks(tools),
    ...providerRemarks(tools, findProvider(provider ?? "")),
    ...wordingRemarks(tools),
  ];
  return remarks.map((remark) => ({ ...remark, where: placeOf(remark.tool) }));
}

async function lintToolsFile(file: string, provider: string | undefined, settings: ProcessSettings): Promise<Linted> {
  const loaded = await loadTools(
    { value: isFolder(file) ? { skills: file } : file, where: { file, path: [] } },
    settings,
  );
  checkToolSchemas(loaded);
  const places = new Map(toolPlaces(loaded));
  return {
    remarks: remarksOnTools(loaded.tools, provider, (tool) => places.get(`tools.${tool}`)),
    tools: loaded.tools.length,
  };
}

async function lintSuite(workspace: Workspace, chosen: string | undefined): Promise<Linted> {
  const { suite, secrets } = workspace;
  const { agent, cases, files } = suite;
  const provider = chosen ?? (agent.kind === "model" ? agent.provider : undefined);
  const first = cases.find(asksModel);
  const { tools } = await toolsOfAgent(workspace, first && sceneOf(first, 0));
  const remarks = [
    ...remarksOnTools(tools ?? [], provider, (tool) => files.places.get(`tools.${tool}`)),
    ...cases.flatMap((testCase) =>
      testCase.tools ? remarksOnTools(testCase.tools, provider, () => testCase.where) : [],
    ),
    ...caseRemarks({ ...suite, agent: { ...agent, tools } }, quoting(secrets)),
    ...contradictions(cases),
  ];
  const all = uniqueBy([...(tools ?? []), ...cases.flatMap((testCase) => testCase.tools ?? [])], (tool) => tool.name);
  return secrets.mask({ remarks, coverage: coverageOfTools(all, cases), tools: all.length });
}

function isToolsFile(file: string): boolean {
  if (isModulePath(file) || isFolder(file)) return true;
  const document = readData(file);
  return Array.isArray(document) || (asObject(document).tools !== undefined && asObject(document).agent === undefined);
}

/** Lints a suite, a file of tools or a folder of skills. It calls no model. */
export function lintFile(file: string, provider: string | undefined, settings: ProcessSettings): Promise<Linted> {
  if (isToolsFile(file)) return lintToolsFile(file, provider, settings);
  return withWorkspace({ ...settings, suite: file }, (workspace) => lintSuite(workspace, provider));
}
