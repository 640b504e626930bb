import { text } from "node:stream/consumers";
import OpenAI from "openai";

const parameters = { type: "object", properties: { order_id: { type: "string" } }, required: ["order_id"] };
const tools = [
  { type: "function", function: { name: "lookup_order", description: "Get the status of an order.", parameters } },
  { type: "function", function: { name: "issue_refund", description: "Refund a broken item.", parameters } },
];
const functions = {
  lookup_order: ({ order_id }) => `${order_id} is on its way`,
  issue_refund: () => {
    throw new Error("the payment service is down");
  },
};

function resultOf({ function: { name, arguments: args } }) {
  try {
    return functions[name](JSON.parse(args));
  } catch (error) {
    return `Error: ${error.message}`;
  }
}

const client = new OpenAI();
const messages = [
  { role: "system", content: "You are a shop's support agent." },
  { role: "user", content: await text(process.stdin) },
];
for (;;) {
  const message = await client.chat.completions.stream({ model: "gpt-5.4-mini", messages, tools }).finalMessage();
  if (!message.tool_calls?.length) {
    console.log(message.content);
    break;
  }
  messages.push(
    message,
    ...message.tool_calls.map((call) => ({ role: "tool", tool_call_id: call.id, content: resultOf(call) })),
  );
}
