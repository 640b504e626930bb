// Every flag, with the words that --help has for it.
import { InvalidArgumentError, Option } from "commander";
import { DEFAULTS, dashed, readOptions } from "../core/options.js";

const FLAGS = {
  baseline: ["<report|suite|ref>", "compare with it"],
  resume: ["<report>", "take up an earlier run's trials, and go on from there"],
  failOn: ["<critical|any|never>", "which cases block (default: critical)"],
  effort: ["<quick|normal|thorough>", "how hard to look (default: the suite's)"],
  accept: ["<id|tag...>", "let these blocked cases, losses or moves through"],
  only: ["<id|tag>", "just these cases, or traffic; may be repeated"],
  model: ["<[provider:]name>", "the model to use"],
  trials: ["<n>", "a fixed number of trials"],
  concurrency: ["<n>", `trials at once (default: from ${DEFAULTS.concurrency} up to what the provider takes)`],
  timeout: ["<seconds>", `for one request or command (default: ${DEFAULTS.timeout})`],
  maxCost: ["<usd>", "stop before this is spent"],
  fresh: ["", "buy new trials in place of the baseline's or an earlier run's"],
  shard: ["<i/n>", "run one part of the suite"],
  seed: ["<n>", "repeat the choices that an earlier run made by chance"],
  json: ["<file>", "write the result as JSON"],
  markdown: ["<file>", "write the result as Markdown"],
  junit: ["<file>", "write the report as JUnit XML"],
  html: ["<file>", "write the report as a page"],
  patch: ["<file>", "write the fix that was tried, for git apply"],
  suite: ["<file>", "the suite's path"],
  tools: ["<file>", "take the tools from a file or a module"],
  skills: ["<folder>", "take the skills in a folder as the tools"],
  mcp: ["<command|url>", "take the tools from an MCP server"],
  command: ["<command>", "an agent that reads a prompt on standard input"],
  server: ["<command>", "an agent that is an HTTP server"],
  path: ["<route>", "the server's route that takes a prompt"],
  body: ["<json>", "the body that the route takes, with {prompt} in it"],
  ready: ["<route>", "a route that answers once the server is ready"],
  system: ["<file>", "the system prompt"],
  baseUrl: ["<url>", "the model's address"],
  traffic: ["<glob>", "write no cases, and compare on these logs; may be repeated"],
  empty: ["", "write no cases, for record or add to fill"],
  to: ["<file>", "the file to write to"],
  out: ["<file>", "the file to append to (default: logs/captured.jsonl)"],
  case: ["<id>", "the run to take, where the file has several"],
  tryouts: ["", "take the model-written requests of a report"],
  decision: ["<id>", "the decision to take, as a report names it"],
  conversations: ["<n>", "how many to play (default: 20)"],
  id: ["<id>", "the new case's id"],
  prompt: ["<text>", "the new case's prompt, where the run has none"],
  all: ["", "take them all, not just the first"],
  limit: ["<n>", "the most cases that --all writes (default: 25)"],
  where: ["<field=value>", "only runs with such a field; also !=, <, <=, > and >=; may be repeated"],
  try: ["", "run the new cases, and leave critical only those that steadily pass"],
  mocks: ["", "save what the passthrough tools return as mocks"],
  minScore: ["<share>", "fail if the suite notices less of the damage"],
  dryRun: ["", "call no model, and say what it would take"],
  provider: ["<name>", "check the tools against this provider's rules"],
} as const;

export type FlagName = keyof typeof FLAGS;
type Repeated = "accept" | "only" | "model" | "traffic" | "where";
const REPEATED: readonly FlagName[] = ["accept", "only", "model", "traffic", "where"];

export type Flags = { positionals: string[] } & {
  [Name in FlagName]?: Name extends Repeated ? string[] : (typeof FLAGS)[Name][0] extends "" ? boolean : string;
};

export const optionsOfFlags = (flags: Flags): ReturnType<typeof readOptions> =>
  readOptions(
    (name) => flags[name],
    (name) => `--${dashed(name)}`,
  );

export function optionFor(name: FlagName): Option {
  const [takes, description] = FLAGS[name];
  const option = new Option(`--${dashed(name)} ${takes}`.trim(), description);
  if (!takes) return option;
  return option.argParser<string | string[]>((value, earlier = []) => {
    // Commander would take the next flag for the value that was forgotten.
    if (!value || /^--[a-z-]+$/.test(value)) throw new InvalidArgumentError("It needs a value.");
    return REPEATED.includes(name) ? [...earlier, value] : value;
  });
}
