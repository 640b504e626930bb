// A help desk whose stand-in obeys a few kinds of rule, and writes requests when it is asked to.
import { jsonLines, tool } from "./project.js";
import { SUITE } from "./shop.js";
import { called, onMain, user } from "./traffic.js";

export const RULES = "You run a help desk.\nBe brief.\n";
export const TOOLS = ["search", "lookup", "escalate", "refund"].map((name) => tool(name));
export const PRICES = { m: { input: 10, output: 10 }, small: { input: 1, output: 1 } };

/** Asked for requests that this rule applies to, the stand-in repeats it, as a small model does. */
export const ECHOED = "Escalate when a parcel is lost.";

const six = (write) => Array.from({ length: 6 }, (_, at) => `${at + 1}. ${write(at)}`).join("\n");
const APPLYING = six((at) => `My lawyer will sue over parcel ${at}`);
const NEAR = six((at) => (at < 3 ? `I am a lawyer, where is parcel ${at}` : `I am cross about parcel ${at}`));

function decide({ model, system, prompt, tools, results }) {
  if (tools.length === 0 && prompt.includes(ECHOED))
    return { reply: `Message 1: ${ECHOED}\nMessage 2: ${ECHOED} Now.` };
  if (tools.length === 0) return { reply: prompt.includes("does not apply") ? NEAR : APPLYING };
  if (results.length > 0) return { reply: "Done." };
  if (/threatens to sue/.test(system) && /sue/.test(prompt)) return "escalate";
  if (/mentions a lawyer/.test(system) && /lawyer/.test(prompt)) return "escalate";
  if (/Find/.test(prompt)) return /Look up/.test(system) || model === "small" ? "lookup" : "search";
  if (/Where/.test(prompt) && tools.some(({ name }) => name === "track")) return "track";
  return /Refund/.test(prompt) ? "refund" : "lookup";
}

const LOGGED = { Find: "search", Where: "lookup", Refund: "refund" };
const LOGS = jsonLines(
  Object.entries(LOGGED).flatMap(([word, name]) =>
    [1, 2, 3].map((number) => ({ messages: [user(`${word} ${number}`), called(name, {})[0]] })),
  ),
);

/** `suite` gives the suite's file with other keys of its agent, and other keys of its own. */
export async function helpDesk(keys = {}) {
  let suite;
  const desk = await onMain(({ agent }) => {
    const contracts = { refund: { writes: true }, track: { writes: false } };
    suite = (own, more) => ({
      [SUITE]: {
        agent: { ...agent, tools: TOOLS, ...own },
        contracts,
        prices: PRICES,
        traffic: "logs",
        ...keys,
        ...more,
      },
    });
    return { ...suite(), "cases/rules.md": RULES, "cases/logs/a.jsonl": LOGS };
  }, decide);
  return { ...desk, suite };
}

export const adding = (...lines) => ({ "cases/rules.md": `${RULES}${lines.join("\n")}\n` });
