// Runs an agent on the prompt in standard input, and prints its log in each form that its framework can write, as records
// for `agent.traces`: node record.js langchain
import { text } from "node:stream/consumers";

async function vercelAi() {
  const { readUIMessageStream, simulateStreamingMiddleware, streamText, wrapLanguageModel } = await import("ai");
  const { settings } = await import("./vercel-ai/settings.js");
  // UI messages are made from a stream, which not every server gives.
  const model = wrapLanguageModel({ model: settings.model, middleware: simulateStreamingMiddleware() });
  const result = streamText({ ...settings, model, prompt: await text(process.stdin) });
  let message;
  for await (message of readUIMessageStream({ stream: result.toUIMessageStream() }));
  return { model: await result.responseMessages, ui: [message] };
}

async function langchain() {
  const { mapChatMessagesToStoredMessages } = await import("@langchain/core/messages");
  const { messages } = await import("./langchain/agent.js");
  return { toJSON: messages, stored: mapChatMessagesToStoredMessages(messages) };
}

async function openaiAgents() {
  const { result } = await import("./openai-agents/agent.js");
  return { history: result.history };
}

const FRAMEWORKS = { "vercel-ai": vercelAi, langchain, "openai-agents": openaiAgents };

// The agents print their replies, which are no records.
console.log = console.error;
for (const [name, messages] of Object.entries(await FRAMEWORKS[process.argv[2]]()))
  process.stdout.write(`${JSON.stringify({ case: name, messages })}\n`);
