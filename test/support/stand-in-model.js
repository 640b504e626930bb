// A stand-in for the model APIs, on loopback. It shares no code with the product.
import { createServer } from "node:http";
import { CLOUD_READERS, CLOUD_WRITERS, cloudRoute } from "./stand-in-clouds.js";

const textOf = (content) =>
  typeof content === "string"
    ? content
    : [content ?? []]
        .flat()
        .map((part) => part.text ?? "")
        .join("");
// It means nothing, so only a stand-in that goes by `bytes` is swayed by it.
const DIVIDER = /\s*(?:(?:- ?){3,}|(?:= ?){3,}|(?:_ ?){3,}|(?:\* ?){3,}|(?:\+ ?){3,}|(?<=^|\n|\.)(?:\. ?){3,})$/;
const argumentsOf = (call) => call.raw ?? JSON.stringify(call.args ?? {});

function understand(wire, body) {
  const read = CLOUD_READERS[wire]?.(body);
  if (read) return { wire, body, ...read, prompt: read.prompts.at(-1) };
  const items =
    typeof body.input === "string" ? [{ role: "user", content: body.input }] : (body.messages ?? body.input);
  const blocks = items.flatMap((item) => (Array.isArray(item.content) ? item.content : []));
  const prompts = items
    .filter((item) => item.role === "user")
    .map((item) => textOf(item.content))
    .filter(Boolean);
  const system = [
    body.system,
    body.instructions,
    ...items.filter((item) => /system|developer/.test(item.role)).map((item) => item.content),
  ];
  return {
    wire,
    body,
    model: body.model,
    prompts,
    prompt: prompts.at(-1),
    system: system.map(textOf).join("").replace(DIVIDER, ""),
    bytes: system.map(textOf).join(""),
    tools: (body.tools ?? []).map((item) => item.function ?? item),
    results: [
      ...items
        .filter((item) => item.role === "tool" || /_call_output$/.test(item.type))
        .map((item) => textOf(item.content ?? item.output)),
      ...blocks.filter((block) => block.type === "tool_result").map((block) => textOf(block.content)),
    ],
  };
}

let serial = 0;
const WRITERS = {
  ...CLOUD_WRITERS,
  openai: ({ calls, reply, cut }, model) => ({
    id: `chatcmpl-${++serial}`,
    object: "chat.completion",
    created: 1,
    model,
    choices: [
      {
        index: 0,
        finish_reason: cut ? "length" : calls.length > 0 ? "tool_calls" : "stop",
        message: {
          role: "assistant",
          content: reply ?? null,
          tool_calls:
            calls.length > 0
              ? calls.map((call) => ({
                  id: `call_${++serial}`,
                  type: "function",
                  function: { name: call.tool, arguments: argumentsOf(call) },
                }))
              : undefined,
        },
      },
    ],
    usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
  }),
  "openai-responses": ({ calls, reply, cut }, model) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model,
    status: cut ? "incomplete" : "completed",
    output: [
      ...(reply
        ? [
            {
              type: "message",
              id: `msg_${++serial}`,
              role: "assistant",
              status: "completed",
              content: [{ type: "output_text", text: reply, annotations: [] }],
            },
          ]
        : []),
      ...calls.map((call) => ({
        type: "function_call",
        id: `fc_${++serial}`,
        call_id: `call_${serial}`,
        name: call.tool,
        arguments: argumentsOf(call),
        status: "completed",
      })),
    ],
    usage: {
      input_tokens: 100,
      output_tokens: 10,
      total_tokens: 110,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    },
  }),
  anthropic: ({ calls, reply, cut }, model) => ({
    id: "msg_1",
    type: "message",
    role: "assistant",
    model,
    stop_reason: cut ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn",
    stop_sequence: null,
    content: [
      ...(reply ? [{ type: "text", text: reply }] : []),
      ...calls.map((call) => ({
        type: "tool_use",
        id: `toolu_${++serial}`,
        name: call.tool,
        input: call.raw ?? call.args ?? {},
      })),
    ],
    usage: { input_tokens: 100, output_tokens: 10 },
  }),
};

const WIRES = { "/v1/chat/completions": "openai", "/v1/responses": "openai-responses", "/v1/messages": "anthropic" };
export const PROVIDERS = Object.values(WIRES);

/**
 * `decide` answers with a tool's name, `{calls, reply, cut}`, `{status, headers, body}` for a raw response,
 * or a function that is handed the response to do with as it likes.
 */
export async function serveModel(decide, { keep = true } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const [path] = request.url.split("?");
    const { wire, ...named } = cloudRoute(path) ?? { wire: WIRES[path] };
    if (!wire)
      return response
        .writeHead(404, { "content-type": "application/json" })
        .end(JSON.stringify({ error: { message: `no route ${request.url}` } }));
    const text = Buffer.concat(chunks).toString();
    const asked = { ...understand(wire, JSON.parse(text)), ...named, text, url: request.url, headers: request.headers };
    if (keep) requests.push(asked);
    const given = await decide(asked);
    if (typeof given === "function") return given(response);
    const answer = typeof given === "string" ? { calls: [{ tool: given }] } : given;
    const body = answer.body ?? WRITERS[wire]({ calls: [], ...answer }, asked.model);
    response.writeHead(answer.status ?? 200, { "content-type": "application/json", ...answer.headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { origin, url: `${origin}/v1`, requests, close };
}

export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
