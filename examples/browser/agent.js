import OpenAI from "openai";

const parameters = { type: "object", properties: { order_id: { type: "string" } }, required: ["order_id"] };
const tools = [
  {
    type: "function",
    function: { name: "lookup_order", description: "Get the status of an order from the API.", parameters },
  },
  {
    type: "function",
    function: { name: "browser_gift_wrap", description: "Gift wrap something. Only the web page can.", parameters },
  },
];

/** An agent with an API and a browser. Gives its log. */
export async function runAgent(prompt, page, shopUrl) {
  const functions = {
    lookup_order: async ({ order_id }) => (await fetch(`${shopUrl}/api/${order_id}`)).text(),
    async browser_gift_wrap({ order_id }) {
      await page.goto(`${shopUrl}/${order_id}`);
      await page.getByRole("button", { name: "Gift wrap" }).click();
      return page.getByRole("status").innerText();
    },
  };
  const messages = [{ role: "user", content: prompt }];
  for (;;) {
    const [{ message }] = (await new OpenAI().chat.completions.create({ model: "gpt-5.4-mini", messages, tools }))
      .choices;
    messages.push(message);
    if (!message.tool_calls?.length) return { messages, tools };
    for (const { id, function: call } of message.tool_calls)
      messages.push({
        role: "tool",
        tool_call_id: id,
        content: await functions[call.name](JSON.parse(call.arguments)),
      });
  }
}
