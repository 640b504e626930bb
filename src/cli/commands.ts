import { addCommand } from "./add.js";
import { calibrateCommand } from "./calibrate.js";
import { captureCommand } from "./capture.js";
import { compareCommand } from "./compare.js";
import type { FlagName, Flags } from "./flags.js";
import type { Host } from "./host.js";
import { initCommand } from "./init.js";
import { lintCommand } from "./lint.js";
import { mergeCommand } from "./merge.js";
import { mutateCommand } from "./mutate.js";
import { recordCommand } from "./record.js";
import { runCommand } from "./run.js";
import { simulateCommand } from "./simulate.js";
import { updateCommand } from "./update.js";

interface Command {
  usage: string;
  summary: string;
  flags: FlagName[];
  example: string;
  perform(flags: Flags, host: Host): Promise<number>;
}

const SPENDING: FlagName[] = ["concurrency", "timeout", "maxCost"];
const OUTPUTS: FlagName[] = ["json", "markdown", "junit", "html", "patch"];

export const COMMANDS: Command[] = [
  {
    usage: "run [suite]",
    summary: "run a suite, and compare it with a baseline",
    flags: [
      "baseline",
      "resume",
      "dryRun",
      "failOn",
      "effort",
      "accept",
      "only",
      "model",
      "trials",
      ...SPENDING,
      "fresh",
      "shard",
      "seed",
      ...OUTPUTS,
    ],
    example: "run --baseline main --json report.json",
    perform: runCommand,
  },
  {
    usage: "init [tools]",
    summary: "write a suite and a workflow; with --model, draft its prompts",
    flags: [
      "tools",
      "skills",
      "mcp",
      "command",
      "server",
      "path",
      "body",
      "ready",
      "system",
      "model",
      "baseUrl",
      "suite",
      "traffic",
      "empty",
    ],
    example: 'init --command "node agent.js" --traffic "logs/*.jsonl"',
    perform: initCommand,
  },
  {
    usage: "capture <command...>",
    summary: "run a command as usual, with its real tools, and save its model calls as traffic",
    flags: ["out"],
    example: "capture -- npm test",
    perform: captureCommand,
  },
  {
    usage: "simulate [suite]",
    summary: "have the model play customers against the agent, and save that as traffic",
    flags: ["conversations", "to", ...SPENDING],
    example: "simulate --conversations 30 --max-cost 2",
    perform: simulateCommand,
  },
  {
    usage: "record [prompts] [suite]",
    summary: "write cases from what the agent steadily does with the prompts in a text file or a CSV",
    flags: ["model", "trials", "mocks", ...SPENDING, "suite", "to"],
    example: "record prompts.txt",
    perform: recordCommand,
  },
  {
    usage: "add [files...]",
    summary: "write cases from recorded runs, a CSV or an ADK eval set",
    flags: [
      "suite",
      "to",
      "id",
      "case",
      "decision",
      "tryouts",
      "prompt",
      "all",
      "limit",
      "where",
      "try",
      "trials",
      ...SPENDING,
    ],
    example: "add logs/*.jsonl --all",
    perform: addCommand,
  },
  {
    usage: "update [report] [suite]",
    summary: "carry an intended change into the cases and mocks",
    flags: ["only", "all", "suite"],
    example: "update report.json",
    perform: updateCommand,
  },
  {
    usage: "mutate [suite]",
    summary: "damage the agent, and see whether the suite notices",
    flags: ["only", "model", ...SPENDING, "minScore", "dryRun", "json"],
    example: "mutate --min-score 80%",
    perform: mutateCommand,
  },
  {
    usage: "lint [suite|tools|skills]",
    summary: "find mistakes in tools and cases, with no model call",
    flags: ["all", "provider", "json"],
    example: "lint tools.json --provider openai",
    perform: lintCommand,
  },
  {
    usage: "compare [suite]",
    summary: "run a suite on several models, side by side",
    flags: ["model", "only", "trials", ...SPENDING, "json", "markdown"],
    example: "compare --model gpt-5.4 --model gpt-5.4-mini",
    perform: compareCommand,
  },
  {
    usage: "calibrate [suite]",
    summary: "measure the judge against your labels",
    flags: SPENDING,
    example: "calibrate cases/suite.yaml",
    perform: calibrateCommand,
  },
  {
    usage: "merge [reports...]",
    summary: "join the reports of shards",
    flags: ["failOn", "accept", ...OUTPUTS],
    example: "merge shards/*.json --markdown comment.md",
    perform: mergeCommand,
  },
];
