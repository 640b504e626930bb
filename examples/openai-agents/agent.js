import { text } from "node:stream/consumers";
import { Agent, run, tool } from "@openai/agents";
import { z } from "zod";

const model = "gpt-5.4-mini";
const parameters = z.object({ order_id: z.string() });
const lookupOrder = tool({
  name: "lookup_order",
  description: "Get the status of an order.",
  parameters,
  execute: () => "on its way",
});
const issueRefund = tool({
  name: "issue_refund",
  description: "Refund a broken item.",
  parameters,
  execute: () => "refunded",
});

const screen = new Agent({
  name: "screen",
  model,
  instructions: "Answer ABUSE if the message is abusive, and OK if not.",
});
const guardrail = {
  name: "abuse",
  execute: async ({ input }) => ({ tripwireTriggered: (await run(screen, input)).finalOutput.includes("ABUSE") }),
};
const billing = new Agent({
  name: "billing",
  model,
  instructions: "You handle payments.",
  handoffDescription: "For an invoice or a charge.",
  tools: [issueRefund],
});
const support = new Agent({
  name: "support",
  model,
  instructions: "You are a shop's support agent.",
  tools: [lookupOrder],
  handoffs: [billing],
  inputGuardrails: [guardrail],
});

export const result = await run(support, await text(process.stdin));
console.log(result.finalOutput);
