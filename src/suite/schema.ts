import { LANGUAGES } from "../core/case.js";
import { EFFORTS } from "../core/effort.js";
import type { JsonObject } from "../core/json.js";
import { PROVIDER_NAMES } from "../wire/index.js";

// Where a key takes several types they are listed under `type`, not `anyOf`, so that a mistake gives one error.
const ref = (name: string): JsonObject => ({ $ref: `#/$defs/${name}` });
const text = (description: string): JsonObject => ({ type: "string", minLength: 1, description });
const flag = (description: string): JsonObject => ({ type: "boolean", description });
const whole = (minimum: number, description: string): JsonObject => ({ type: "integer", minimum, description });
const anything = (description: string): JsonObject => ({ description });
const dollars: JsonObject = { type: "number", minimum: 0 };

const mapping = (properties: JsonObject, more: JsonObject = {}): JsonObject => ({
  type: "object",
  properties,
  additionalProperties: false,
  ...more,
});
const byName = (value: JsonObject, description: string): JsonObject => ({
  type: "object",
  additionalProperties: value,
  description,
});
const oneOrList = (types: string[], description: string, more: JsonObject = {}): JsonObject => ({
  type: [...types, "array"],
  items: { type: types, minLength: 1 },
  minLength: 1,
  description,
  ...more,
});
const names = (description: string, more?: JsonObject): JsonObject => oneOrList(["string"], description, more);
const mappingOrList = (item: JsonObject, description: string): JsonObject => ({
  ...item,
  type: ["object", "array"],
  items: item,
  description,
});

/** One of some words, in any letter case. */
const word = (words: string[], description: string): JsonObject => ({
  type: "string",
  pattern: `^(${words.map((item) => item.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)).join("|")})$`,
  examples: words,
  description,
});

const match = word(["partial", "exact", "schema"], "How arguments are compared. Default: partial.");
const entries = (description: string): JsonObject => ({ type: "array", items: ref("entry"), minItems: 1, description });

const entry = mapping(
  {
    tool: names("The tool, or a list of which any one will do.", { minItems: 1 }),
    args: { type: "object", description: "Expected arguments: values or matchers." },
    match,
    optional: flag("The call may be left out."),
    result: anything("A matcher on what the call returned."),
    anyOrder: entries("Calls with no order among themselves."),
    together: entries("Calls issued in one turn."),
  },
  { type: ["string", "object"] },
);

const ban = mapping(
  {
    tool: names("The tool, or several.", { minItems: 1 }),
    args: { type: "object", description: "The arguments that it must not have: values or matchers." },
    match,
  },
  { type: ["string", "object"], minLength: 1, required: ["tool"] },
);

const never = (description: string): JsonObject => ({
  ...ban,
  type: ["string", "object", "array"],
  items: ban,
  description,
});

const expectation = mapping({
  calls: {
    ...entry,
    type: ["string", "object", "array"],
    items: ref("entry"),
    description: "The expected calls; [] means none.",
  },
  order: word(["strict", "any", "subsequence", "set"], "How calls are lined up. Default: strict."),
  never: never("Tools that must not be tried, or not with these arguments. A * stands for any run of characters."),
  first: names("The first tool tried.", { minItems: 1 }),
  counts: byName({ type: ["integer", "object"], minimum: 0 }, "Calls per tool, as a number or matcher."),
  failedAttempts: whole(0, "Failed calls allowed. Default: 0."),
  reply: { type: ["string", "number", "object", "array"], description: "A matcher on the final text." },
  state: { type: "object", description: "A matcher on the end state." },
  judge: names("Rubrics for the judge, which must all hold.", { minItems: 1 }),
  check: oneOrList(["string", "object"], "Functions of the checks module: a name, or {name: argument}."),
  result: anything("For invoke: a matcher on the tool's result."),
  error: anything("For invoke: true, or a matcher on the tool's error."),
  anyOf: {
    type: "array",
    items: ref("expect"),
    minItems: 1,
    description: "Whole expectations, one of which must hold.",
  },
});

const mock = mapping({
  result: anything("What the tool returns."),
  file: text("A file that holds the result: JSON, YAML or text."),
  error: mapping({ status: { type: "integer" }, message: { type: "string" } }, { type: ["object", "string"] }),
  when: { type: "object", description: "Argument matchers." },
  match,
  times: whole(1, "How often this answer is given."),
  sets: { type: "object", description: "Writes to the trial's state." },
});

const tools = {
  type: ["string", "array", "object"],
  description: "A list of tools, a JSON, YAML, JS or TS file, {mcp: command or URL, cwd, headers} or {skills: folder}.",
};

const call = { tool: text("The tool's name."), args: anything("Its arguments.") };
const argv = (description: string): JsonObject => oneOrList(["string", "number"], description, { minItems: 1 });

/** The keys of a case that `defaults` may hold too. */
const settings = {
  critical: flag("A regression here blocks. If no case says either way, all are critical."),
  trials: { ...whole(1, "Trials in the first round."), maximum: 1000 },
  tags: oneOrList(["string", "number"], "Cohorts."),
  without: names("Tools taken away for this case."),
  turns: whole(1, "Stop after this many model turns and grade what is there."),
  system: mapping(
    { add: text("Text to follow the agent's own prompt.") },
    {
      type: ["string", "object"],
      required: ["add"],
      description: "A system prompt in place of the agent's, or {add: TEXT}.",
    },
  ),
  files: byName({ type: ["string", "number"] }, "The files in a new working folder for each trial: texts by path."),
  setup: argv("A command that is run in that folder before the agent, such as [git, init]."),
  env: byName({ type: ["string", "number", "boolean"] }, "Variables for the agent. {folder} is its working folder."),
};

const testCase = mapping(
  {
    id: { type: ["string", "number"], minLength: 1, description: "Stable and unique. The baseline is matched by it." },
    prompt: oneOrList(["string", "number"], "One text, or paraphrases that must each work.", { minItems: 1 }),
    messages: { type: "array", minItems: 1, description: "A conversation so far." },
    expect: ref("expect"),
    then: mappingOrList(
      mapping(
        { prompt: { type: ["string", "number"], minLength: 1 }, expect: ref("expect") },
        { required: ["prompt", "expect"] },
      ),
      "Further user turns.",
    ),
    ...settings,
    aside: mapping(
      { reason: text("Why it cannot block for now."), until: text("Its last day aside, such as 2027-03-31.") },
      { required: ["reason", "until"], description: "The case runs and is shown, and cannot block up to that day." },
    ),
    review: flag("A person has yet to choose what it expects. It is not critical unless it says so."),
    holdout: flag("Reported as a total only."),
    tools,
    mocks: ref("mocks"),
    script: mappingOrList(
      mappingOrList(mapping({ ...call, reply: { type: "string" } }), "One model turn."),
      "Fixed model turns, played in place of a provider.",
    ),
    invoke: mapping(call, { required: ["tool"], description: "Calls the real tool, with no model." }),
  },
  { required: ["id", "expect"] },
);

const model = {
  provider: text(`${PROVIDER_NAMES.join(", ")}, or the path of a module.`),
  model: { type: ["string", "number"], description: "The model's name." },
  baseUrl: text("The provider's address, for a compatible server or a gateway."),
  apiKeyEnv: text("The environment variable that holds the key."),
  headers: byName({ type: ["string", "number"] }, "Extra request headers. Never stored or printed."),
  params: { type: "object", description: "Request parameters, sent as they are." },
};

const agent = mapping({
  ...model,
  system: mapping({ file: text("A file that holds the prompt.") }, { type: ["string", "object"], required: ["file"] }),
  tools,
  command: argv("Your own agent: it reads the prompt on standard input and prints its reply."),
  cwd: text("The folder that the command runs in. Default: the suite's."),
  server: mapping(
    {
      command: argv("Starts the server. {port} is its port, which is also given as PORT."),
      cwd: text("The folder that it runs in. Default: the suite's."),
      ready: text("A path that answers once the server is ready. Default: its port answers."),
      request: mapping(
        {
          path: text("The route. It may hold {prompt} and {trial}."),
          method: word(["post", "get", "put", "patch"], "Default: POST."),
          headers: byName({ type: ["string", "number"] }, "Request headers. Never stored or printed."),
          body: anything("Sent as JSON, with {prompt}, {messages} and {trial} filled in."),
        },
        { required: ["path"] },
      ),
      reply: { type: "string", description: "A JSON pointer to the reply. Default: the model's last text." },
      workers: { ...whole(1, "Servers to start. Each takes one trial at a time. Default: 1."), maximum: 64 },
    },
    { required: ["command", "request"], description: "Your own agent, as an HTTP server that routecheck starts." },
  ),
  url: text("Your own agent, as an HTTP endpoint."),
  module: text("Your own agent, as a JS or TS function of the prompt and callTool."),
  loop: word(["harness", "agent"], "Who answers the model's calls: routecheck's mocks, or the agent's own tools."),
  passthrough: names("Tools that really run, besides a framework's own handoffs. * stands for anything."),
  setup: {
    ...argv("Prepares a checkout of the baseline to run: a command, or a list of commands."),
    items: argv("A word, or a whole command."),
  },
  allowHostedMcp: flag("Let the provider call hosted MCP servers, whose tools really run."),
  files: names("Globs for the code that decides the agent's behaviour."),
  volatile: names("Patterns for text in the agent's requests that varies by itself, and is no input."),
  traces: names("Recorded runs: JSON or JSON Lines files, or globs."),
  errorPattern: text("A recorded call failed if its result matches this pattern."),
});

const logs = names("Logs or lists of prompts, whose turns are put to both sides: files, folders or globs.", {
  minItems: 1,
});

export const SUITE_SCHEMA: JsonObject = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  title: "routecheck suite",
  ...mapping({
    $schema: { type: "string" },
    extends: text("A suite to start from."),
    agent,
    contracts: byName(
      mapping({
        writes: flag(
          "The tool changes something, so it is never allowed as an extra call. false declares a new tool read-only.",
        ),
        requires: names("Tools that must have succeeded earlier."),
        was: text("The tool's name on the baseline."),
        language: byName(
          word([...LANGUAGES], "With tool, it names the call that a wrapper stands for."),
          "How its arguments are read, by name.",
        ),
      }),
      "Rules that hold for a tool in every case.",
    ),
    never: never("Calls that no case and no decision of the traffic may make more often than on the baseline."),
    mocks: ref("mocks"),
    defaults: mapping(
      { ...settings, expect: ref("expect") },
      { description: "Keys for each case that does not set them." },
    ),
    ignore: names("Tools whose calls never count as a step, such as think."),
    checks: text("A JS or TS module whose functions a case can name under check."),
    models: {
      type: "array",
      items: mapping(
        { model: text("As for --model."), blocks: flag("A regression on it blocks. Default: true.") },
        { type: ["string", "object"], minLength: 1, required: ["model"] },
      ),
      description: "Further models that every case is run on.",
    },
    cases: {
      type: ["string", "array", "object"],
      if: { type: "object" },
      then: ref("case"),
      items: { if: { type: "string" }, else: ref("case") },
      description: "Cases, paths or globs.",
    },
    traffic: mapping(
      {
        logs,
        blocks: word(["writes", "any"], "Which proven moves block. Default: those that involve a writes tool."),
        known: names(
          "Gaps that do not make a run inconclusive, such as write:cancel_order. The baseline's list counts.",
        ),
      },
      { ...logs, type: ["string", "array", "object"], required: ["logs"] },
    ),
    judge: mapping(
      { ...model, calibration: text("A file of examples that you have labelled.") },
      { description: "The model that decides what rules cannot." },
    ),
    costs: mapping(
      { reviewUsd: dollars, otherUsd: dollars, baselineUsd: dollars },
      { description: "Totals that a trace cannot show." },
    ),
    clock: text("The date and time that the model is told in place of the present, such as 2027-03-01T09:00:00Z."),
    formats: word(["strict", "loose"], "With loose, a time in a tool's arguments needs no offset."),
    effort: word([...EFFORTS], "How many trials are spent on looking for regressions."),
    tryouts: {
      type: "boolean",
      description: "With false, no model writes requests to try an edit that nothing reaches.",
    },
    privacy: word(["full", "minimal"], "With minimal, no report holds arguments, outputs or text."),
    prices: byName(
      mapping(
        { input: dollars, output: dollars, cachedInput: dollars, cacheWrite: dollars },
        { required: ["input", "output"] },
      ),
      "Dollars per million tokens, by model.",
    ),
  }),
  // A place for YAML anchors.
  patternProperties: { "^x-": true },
  $defs: {
    case: testCase,
    expect: expectation,
    entry,
    mocks: byName(mappingOrList(mock, "Answers, tried in order."), "Answers by tool."),
  },
};
