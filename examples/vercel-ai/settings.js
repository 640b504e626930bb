import { openai } from "@ai-sdk/openai";
import { stepCountIs, tool } from "ai";
import { z } from "zod";

const inputSchema = z.object({ order_id: z.string() });

export const settings = {
  model: openai("gpt-5.4-mini"),
  system: "You are a shop's support agent.",
  stopWhen: stepCountIs(5),
  tools: {
    lookup_order: tool({ description: "Get the status of an order.", inputSchema, execute: async () => "delivered" }),
    issue_refund: tool({ description: "Refund a broken item.", inputSchema, execute: async () => "refunded" }),
  },
};
