// What the example agents need in order to run against a stand-in.
import { join } from "node:path";
import { CLOUD_KEYS, KEYS, LOOPBACK_ONLY, ROOT } from "./project.js";
import { model } from "./shop.js";

export const EXAMPLES = join(ROOT, "examples");

/** The stand-in picks the last tool whose description has the prompt's key word. */
export function byKeyWord({ prompt, tools, results }) {
  const word = /status|invoice|wrap/.exec(prompt)?.[0];
  const chosen = word && results.length === 0 && tools.findLast(({ description }) => description?.includes(word));
  if (chosen)
    return {
      calls: [
        { tool: chosen.name, args: chosen.name.startsWith("transfer") ? {} : { order_id: /ord_\d+/.exec(prompt)[0] } },
      ],
    };
  const reply = `OK. ${results.join()}`;
  return tools.some(({ name }) => name === "final_result")
    ? { calls: [{ tool: "final_result", args: { text: reply } }] }
    : { reply };
}

export async function environment(decide = byKeyWord) {
  const server = await model(decide);
  const others = ["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME"];
  const keyless = {
    ...LOOPBACK_ONLY,
    OPENAI_BASE_URL: server.url,
    ...Object.fromEntries(others.map((name) => [name, server.origin])),
  };
  return { server, keyless, env: { ...KEYS, ...CLOUD_KEYS, ...keyless } };
}

export const statuses = ({ report }) =>
  report.cases.map(({ status, reason, findings }) => reason ?? findings[0]?.message ?? status);
