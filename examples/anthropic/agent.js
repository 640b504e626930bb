import { text } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";

const input_schema = { type: "object", properties: { order_id: { type: "string" } }, required: ["order_id"] };
const tools = [
  { name: "lookup_order", description: "Get the status of an order.", input_schema },
  { name: "issue_refund", description: "Refund a broken item.", input_schema },
];
const functions = { lookup_order: () => "on its way", issue_refund: () => "refunded" };

const client = new Anthropic();
const request = { model: "claude-sonnet-5-6", max_tokens: 1024, system: "You are a shop's support agent.", tools };
const messages = [{ role: "user", content: await text(process.stdin) }];
for (;;) {
  const { content } = await client.messages.stream({ ...request, messages }).finalMessage();
  const calls = content.filter((block) => block.type === "tool_use");
  if (calls.length === 0) {
    console.log(content.map((block) => block.text ?? "").join(""));
    break;
  }
  const results = calls.map((call) => ({
    type: "tool_result",
    tool_use_id: call.id,
    content: functions[call.name](call.input),
  }));
  messages.push({ role: "assistant", content }, { role: "user", content: results });
}
