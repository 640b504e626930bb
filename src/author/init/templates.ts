import { stringify } from "yaml";
import { OUTLINE } from "../../core/case.js";
import type { JsonObject } from "../../core/json.js";
import { toJson } from "../../core/json.js";
import { toYaml } from "../write/yaml.js";
import type { Brief } from "./briefs.js";
import type { Step } from "./steps.js";

const NO_AGENT = `# Each logged request is replayed as it is, with the change's edited texts in it. Nothing is started.
# To test changes of code too, add the agent, as in agent: { command: [python, agent.py], cwd: .. }.
`;

/** The agent and the contracts, with which every suite starts. */
export function headText(agent: JsonObject, writes: readonly string[], reads: readonly string[]): string {
  const contracts = Object.fromEntries(writes.map((tool) => [tool, { writes: true }]));
  const offer = "  # The server calls these tools read-only. Take the # off the next line to have them really run.";
  return [
    (toJson(agent) === "{}" ? NO_AGENT : toYaml({ agent })) +
      (reads.length > 0 ? `${offer}\n  # ${toYaml({ passthrough: reads }).replace(/\n(?=.)/g, "\n  # ")}` : ""),
    ...(writes.length > 0 ? [`# Review these: the tools that change something.\n${toYaml({ contracts })}`] : []),
  ].join("\n");
}

export function suiteText(head: string, briefs: readonly Brief[], prompts: readonly (string | undefined)[]): string {
  const cases = briefs.map(({ id, wanted, expect }, index) => {
    const prompt = prompts[index];
    return {
      id,
      critical: false,
      tags: [prompt ? "model-drafted" : "outline"],
      prompt: prompt || `${OUTLINE} write ${wanted}`,
      expect,
    };
  });
  return `# Review each case, and set \`critical: true\` on those that must never break: only they can block.
# A model wrote the prompts tagged model-drafted. A prompt that starts with "${OUTLINE}" is an outline, and is not run.
${head}
${toYaml({ cases })}`;
}

export function trafficSuiteText(head: string, hasWrites: boolean, logs: readonly string[]): string {
  const rule = hasWrites
    ? "# Only a move into, out of or within a tool that writes blocks."
    : "# Every move blocks until you mark the tools that change something:\n# contracts: { TOOL: { writes: true } }";
  return `${head}\n${rule}\n${toYaml({ traffic: logs.length > 1 ? [...logs] : logs[0] })}`;
}

export interface Workflow {
  /** Absent for the default path. */
  suite?: string;
  /** The variables that the action is given from secrets of the same names. */
  secrets: readonly string[];
  /** This action's `owner/repository@ref`, if that is known. */
  action?: string;
  /** Absent if the agent needs no set-up, and empty if it needs one that was not recognised. */
  steps?: Step[];
  fetchesLogs?: boolean;
  trunk: string;
}

const stepsText = (steps: readonly Step[]): string =>
  steps.length > 0
    ? stringify(steps, { lineWidth: 0 }).replace(/^(?=.)/gm, "      ")
    : "      # Install your agent's dependencies here.\n";

export function workflowText({ suite, secrets, action, steps, fetchesLogs, trunk }: Workflow): string {
  const install = steps ? stepsText(steps) : "";
  const fetch = fetchesLogs ? "      # Fetch your logs here, unless you commit them.\n" : "";
  const input = suite ? `        with:\n          suite: ${JSON.stringify(suite)}\n` : "";
  const env =
    secrets.length > 0
      ? `        env:\n${secrets.map((name) => `          ${name}: \${{ secrets.${name} }}\n`).join("")}`
      : "";
  return `name: Routing
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches: [${/^[\w/-]+$/.test(trunk) ? trunk : JSON.stringify(trunk)}]
permissions:
  contents: read
  actions: read
  checks: write
  pull-requests: write
concurrency:
  # Runs for one pull request take turns, so that a later one can use what an earlier one decided.
  group: \${{ github.workflow }}-\${{ github.event.pull_request.number || github.sha }}
jobs:
  routing:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
${install}${fetch}      - uses: ${action ?? "OWNER/routecheck@v1"}
${input}${env}`;
}
