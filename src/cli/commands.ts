// Every command. Each is loaded only when it is run, so that none pays for the others at start-up.
import type { FlagName, Flags } from "./flags.js";
import type { Host } from "./host.js";

interface Command {
  usage: string;
  summary: string;
  flags: FlagName[];
  example: string;
  load(): Promise<(flags: Flags, host: Host) => Promise<number>>;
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
    load: async () => (await import("./run.js")).runCommand,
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
    load: async () => (await import("./init.js")).initCommand,
  },
  {
    usage: "capture <command...>",
    summary: "run a command as usual, with its real tools, and save its model calls as traffic",
    flags: ["out"],
    example: "capture -- npm test",
    load: async () => (await import("./capture.js")).captureCommand,
  },
  {
    usage: "simulate [suite]",
    summary: "have the model play customers against the agent, and save that as traffic",
    flags: ["conversations", "to", ...SPENDING],
    example: "simulate --conversations 30 --max-cost 2",
    load: async () => (await import("./simulate.js")).simulateCommand,
  },
  {
    usage: "record [prompts] [suite]",
    summary: "write cases from what the agent steadily does with the prompts in a text file or a CSV",
    flags: ["model", "trials", "mocks", ...SPENDING, "suite", "to"],
    example: "record prompts.txt",
    load: async () => (await import("./record.js")).recordCommand,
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
    load: async () => (await import("./add.js")).addCommand,
  },
  {
    usage: "update [report] [suite]",
    summary: "carry an intended change into the cases and mocks",
    flags: ["only", "all", "suite"],
    example: "update report.json",
    load: async () => (await import("./update.js")).updateCommand,
  },
  {
    usage: "mutate [suite]",
    summary: "damage the agent, and see whether the suite notices",
    flags: ["only", "model", ...SPENDING, "minScore", "dryRun", "json"],
    example: "mutate --min-score 80%",
    load: async () => (await import("./mutate.js")).mutateCommand,
  },
  {
    usage: "lint [suite|tools|skills]",
    summary: "find mistakes in tools and cases, with no model call",
    flags: ["all", "provider", "json"],
    example: "lint tools.json --provider openai",
    load: async () => (await import("./lint.js")).lintCommand,
  },
  {
    usage: "compare [suite]",
    summary: "run a suite on several models, side by side",
    flags: ["model", "only", "trials", ...SPENDING, "json", "markdown"],
    example: "compare --model gpt-5.4 --model gpt-5.4-mini",
    load: async () => (await import("./compare.js")).compareCommand,
  },
  {
    usage: "calibrate [suite]",
    summary: "measure the judge against your labels",
    flags: SPENDING,
    example: "calibrate cases/suite.yaml",
    load: async () => (await import("./calibrate.js")).calibrateCommand,
  },
  {
    usage: "merge [reports...]",
    summary: "join the reports of shards",
    flags: ["failOn", "accept", ...OUTPUTS],
    example: "merge shards/*.json --markdown comment.md",
    load: async () => (await import("./merge.js")).mergeCommand,
  },
];
