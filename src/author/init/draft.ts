import { toJson } from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import { asUngraded, type Ungraded } from "../../core/trace.js";
import { quoting } from "../../report/words/quote.js";
import type { Ask } from "../ask.js";
import type { Brief } from "./briefs.js";

const INSTRUCTIONS = `You write test messages for an AI agent that has tools. Write the one message that a real user would send, as described.
Use plausible made-up values. Never name a tool. Answer with the message alone.`;

/** A prompt for each brief, or why there is none. */
export function draftPrompts(briefs: readonly Brief[], ask: Ask, secrets: Secrets): Promise<(string | Ungraded)[]> {
  const draft = async ({ wanted, tools }: Brief): Promise<string> => {
    const described = tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      parameters: tools.length > 2 ? undefined : tool.parameters,
    }));
    const text = `Tools: ${toJson(described)}\n\nThe message: ${wanted}.`;
    return quoting(secrets).text(await ask(INSTRUCTIONS, text), 2000);
  };
  return Promise.all(briefs.map((brief) => draft(brief).catch(asUngraded)));
}
