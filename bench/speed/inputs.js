import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { dump } from "js-yaml";

const tools = [
  "orders",
  "users",
  "invoices",
  "parcels",
  "tickets",
  "refunds",
  "coupons",
  "reviews",
  "stores",
  "carts",
].map((noun) => ({
  type: "function",
  function: {
    name: `get_${noun}`,
    description: `Fetch one of the shop's ${noun} by its id.`,
    parameters: {
      type: "object",
      properties: { id: { type: "string", description: `The id among the ${noun}.` } },
      required: ["id"],
    },
  },
}));

const casesOf = (length) =>
  Array.from({ length }, (_, n) => {
    const { name } = tools[n % tools.length].function;
    return {
      id: `c${n}`,
      prompt: `Use ${name} for id${n}`,
      expect: { calls: [{ tool: name, args: { id: `id${n}` } }] },
    };
  });

/** The same cases for each contender. */
export function writeCases(dir, length) {
  const cases = casesOf(length);
  const check =
    "output.length === 1 && output[0].function.name === context.vars.tool && JSON.parse(output[0].function.arguments).id === context.vars.id";
  const promptfoo = {
    prompts: ["{{prompt}}"],
    providers: [{ id: "openai:chat:m", config: { tools } }],
    defaultTest: { assert: [{ type: "is-valid-openai-tools-call" }, { type: "javascript", value: check }] },
    tests: cases.map(({ prompt, expect }) => ({
      vars: { prompt, tool: expect.calls[0].tool, id: expect.calls[0].args.id },
    })),
  };
  writeFileSync(join(dir, "suite.yaml"), dump({ agent: { provider: "openai", model: "m", tools }, cases }));
  writeFileSync(join(dir, "promptfooconfig.yaml"), dump(promptfoo));
  writeFileSync(join(dir, "bare.json"), JSON.stringify({ tools, prompts: cases.map(({ prompt }) => prompt) }));
}

export function writeTraces(dir, length) {
  const cases = casesOf(1000);
  const lines = Array.from({ length }, (_, n) =>
    JSON.stringify({ case: cases[n % 1000].id, steps: cases[n % 1000].expect.calls, reply: "Here it is." }),
  );
  writeFileSync(join(dir, "traces.jsonl"), lines.join("\n"));
  writeFileSync(join(dir, "suite.yaml"), dump({ agent: { traces: "traces.jsonl", tools }, cases }));
}

/** Logs that each take a path of their own, which is the most that `add --all` can have to keep. */
export function writeLogs(dir, length) {
  const lines = Array.from({ length }, (_, n) => {
    const path = [...String(n)].map((digit) => tools[digit].function.name);
    const turns = path.flatMap((name, id) => [
      { role: "assistant", tool_calls: [{ id: `c${id}`, function: { name, arguments: `{"id":"${n}"}` } }] },
      { role: "tool", tool_call_id: `c${id}`, content: "Here it is." },
    ]);
    return JSON.stringify({ messages: [{ role: "user", content: `Help me with ${n}` }, ...turns] });
  });
  writeFileSync(join(dir, "logs.jsonl"), lines.join("\n"));
  writeFileSync(join(dir, "suite.yaml"), dump({ agent: { provider: "openai", model: "m", tools }, cases: [] }));
}

/** Conversations of twelve turns and about 10 KB each, which no two customers word alike. */
export function writeTraffic(dir, length) {
  const file = openSync(join(dir, "traffic.jsonl"), "w");
  for (let n = 0; n < length; n++) {
    const messages = [0, 1, 2, 3, 4, 5].flatMap((turn) => {
      const { name } = tools[(n + turn * turn) % tools.length].function;
      return [
        { role: "user", content: `Use ${name} for id${n}` },
        { role: "assistant", tool_calls: [{ id: `c${turn}`, function: { name, arguments: `{"id":"id${n}"}` } }] },
        { role: "tool", tool_call_id: `c${turn}`, content: "Here it is. ".repeat(80) },
        { role: "assistant", content: "I found it. ".repeat(30) },
      ];
    });
    writeSync(file, `${JSON.stringify({ messages })}\n`);
  }
  closeSync(file);
  const agent = { provider: "openai", model: "m", tools };
  writeFileSync(join(dir, "suite.yaml"), dump({ agent, traffic: "traffic.jsonl" }));
}
