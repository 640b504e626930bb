// Grades what the frameworks themselves write.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { EXAMPLES, environment, statuses } from "../support/examples.js";
import { execute, project } from "../support/project.js";
import { SUITE } from "../support/shop.js";

const PYTHON = [join(EXAMPLES, ".venv/bin/python"), "python/record.py"];
const NODE = ["node", "record.js"];
const lookup = (id) => ({ calls: [{ tool: "lookup_order", args: { order_id: id } }], reply: { $contains: "OK." } });

const WITH_CONTENT = { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "SPAN_ONLY" };

/** Runs an example once, and gives a way to grade each form of that run. */
async function recorded(name, [program, script], forms, settings) {
  const { stdout } = await execute(program, [script, name], {
    cwd: EXAMPLES,
    env: { ...(await environment()).env, ...settings },
    onStart: (child) => child.stdin.end("What is the status of ord_1042?"),
  });
  return async (expectation) => {
    const suite = { agent: { traces: "t.jsonl" }, cases: forms.map((id) => ({ id, expect: expectation })) };
    return statuses(await project({ [SUITE]: suite, "cases/t.jsonl": stdout }).run());
  };
}

test.for([
  ["langgraph", PYTHON, ["messages_to_dict", "dumpd", "model_dump"]],
  ["adk", PYTHON, ["contents", "events", "spans"], WITH_CONTENT],
  ["adk", PYTHON, ["spans"], { ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN: "1" }],
  ["strands", PYTHON, ["messages", "spans"]],
  ["pydantic_ai", PYTHON, ["messages", "spans"]],
  ["openai_agents", PYTHON, ["messages"]],
  ["vercel-ai", NODE, ["model", "ui"]],
  ["langchain", NODE, ["toJSON", "stored"]],
  ["openai-agents", NODE, ["history"]],
])("each form in which %s writes a run gives its call, arguments and reply", async ([name, how, forms, settings]) => {
  const gradedBy = await recorded(name, how, forms, settings);
  expect(await gradedBy(lookup("ord_1042"))).toEqual(forms.map(() => "passed"));
  expect(await gradedBy(lookup("ord_7"))).toEqual(forms.map(() => expect.stringContaining("ord_1042")));
});

test("ADK's spans hold no arguments by default, so a case about those has no grade", async () => {
  const gradedBy = await recorded("adk", PYTHON, ["spans"]);
  expect(await gradedBy({ calls: ["lookup_order"] })).toEqual(["passed"]);
  expect(await gradedBy(lookup("ord_1042"))).toEqual([expect.stringContaining("the record holds none")]);
});

test.each(["genai", "vercel", "vercel-legacy"])(
  "%s spans from a real OpenTelemetry exporter are graded",
  async (kind) => {
    const batches = [];
    const collector = createServer(async (request, response) => {
      batches.push(await text(request));
      response.end("{}");
    }).listen(0, "127.0.0.1");
    await once(collector, "listening");
    onTestFinished(() => collector.close());
    const env = {
      ...(await environment()).env,
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    };
    expect(await execute("node", ["otel/record.js", kind], { cwd: EXAMPLES, env })).toMatchObject({ status: 0 });
    const expectation = {
      calls: [{ tool: "lookup_order", args: { order_id: "ord_1042" } }],
      reply: kind === "genai" ? undefined : { $contains: "delivered" },
    };
    const result = await project({
      [SUITE]: { agent: { traces: "t.jsonl" }, cases: [{ id: "status", expect: expectation }] },
      "cases/t.jsonl": batches.join("\n"),
    }).run();
    expect([statuses(result), result.cases.status.head.trials]).toEqual([["passed"], 1]);
  },
);
