import { text } from "node:stream/consumers";
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const schema = z.object({ order_id: z.string() });
const agent = createAgent({
  model: new ChatOpenAI({ model: "gpt-5.4-mini" }),
  systemPrompt: "You are a shop's support agent.",
  tools: [
    tool(() => "on its way", { name: "lookup_order", description: "Get the status of an order.", schema }),
    tool(() => "refunded", { name: "issue_refund", description: "Refund a broken item.", schema }),
  ],
});

export const { messages } = await agent.invoke({ messages: [{ role: "user", content: await text(process.stdin) }] });
console.log(messages.at(-1).text);
