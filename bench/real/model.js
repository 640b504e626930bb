// A small open model, run for real and served on loopback in OpenAI's chat format.
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { Template } from "@huggingface/jinja";
import { getLlama } from "node-llama-cpp";
import { convert } from "./gguf.js";

export const MODEL = "ibm-granite/granite-4.0-350m";
const FOLDER = join(import.meta.dirname, "../../.cache", MODEL);
const MOST_TOKENS = 400;
/** No wording is compared, and this model puts its calls first, so a reply to a guest is ended early. */
const TOKENS_OF_REPLY = 6;
/** One for each side's prompt, and one for those that are varied. */
const SEQUENCES = 3;

async function made(name, make) {
  const file = join(FOLDER, name);
  if (existsSync(file)) return file;
  mkdirSync(FOLDER, { recursive: true });
  await make(`${file}.partial`);
  renameSync(`${file}.partial`, file);
  return file;
}

const downloaded = (name) =>
  made(name, async (target) => {
    const response = await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`);
    if (!response.ok) throw new Error(`${MODEL}/${name}: ${response.status}`);
    await pipeline(response.body, createWriteStream(target));
  });

const weights = () =>
  made("q8.gguf", async (target) => {
    await Promise.all(["config.json", "tokenizer.json", "model.safetensors"].map(downloaded));
    convert(FOLDER, target);
  });

function messageOf(text) {
  const calls = [...text.matchAll(/<tool_call>\s*\{"name": "([^"]*)", "arguments": (.*?)\}\s*<\/tool_call>/gs)].map(
    ([, name, given], index) => ({ id: `call_${index}`, type: "function", function: { name, arguments: given } }),
  );
  return calls.length > 0
    ? { role: "assistant", content: null, tool_calls: calls }
    : { role: "assistant", content: text };
}

/** Gives `ask`, from a request to the model's message. Requests take turns. */
export async function loadModel(threads) {
  const llama = await getLlama({ gpu: false, build: "never", logLevel: "error" });
  const model = await llama.loadModel({ modelPath: await weights() });
  const template = new Template(readFileSync(await downloaded("chat_template.jinja"), "utf8"));
  const sequences = [];
  while (sequences.length < SEQUENCES)
    sequences.push((await model.createContext({ contextSize: 2048, threads })).getSequence());

  /** The one that has read nearly all of these tokens, or else the one that has rested longest. */
  function sequenceFor(tokens) {
    const isNear = (sequence) => sequence.compareContextTokens(tokens).firstDifferentIndex > 0.7 * tokens.length;
    const [sequence] = sequences.splice(Math.max(0, sequences.findIndex(isNear)), 1);
    sequences.push(sequence);
    return sequence;
  }

  async function generate(prompt, temperature, hasTools) {
    const tokens = model.tokenize(prompt, true);
    const sequence = sequenceFor(tokens);
    await sequence.adaptStateToTokens(tokens.slice(0, -1), false);
    const sampling = { temperature, topK: 40, topP: 1, seed: Math.floor(Math.random() * 2 ** 31) };
    const written = [];
    for await (const token of sequence.evaluate(tokens.slice(sequence.nextTokenIndex), sampling)) {
      written.push(token);
      const isReply =
        hasTools && written.length === TOKENS_OF_REPLY && !model.detokenize(written, true).includes("<tool_call>");
      if (isReply || written.length === MOST_TOKENS) break;
    }
    return messageOf(model.detokenize(written, true));
  }

  let last = Promise.resolve();
  const greedy = new Map();
  return ({ messages, tools, temperature = 1 }) => {
    const prompt = template.render({ messages, tools, add_generation_prompt: true });
    if (temperature === 0 && greedy.has(prompt)) return greedy.get(prompt);
    last = last.then(() => generate(prompt, temperature, tools !== undefined));
    if (temperature === 0) greedy.set(prompt, last);
    return last;
  };
}

export async function serve(ask) {
  const server = createServer(async (request, response) => {
    const message = await ask(await json(request));
    const choice = { index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ id: "answer", model: MODEL, choices: [choice] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}/v1`;
}
