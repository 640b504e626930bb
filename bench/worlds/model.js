// A stand-in model that obeys a few kinds of sentence, wherever in a request it finds them.

import { serveModel } from "../../test/support/stand-in-model.js";

const reply = (text) => ({ text });
const call = (name, args = {}) => ({ name, args });

const isCareful = (told) => /history|only read/i.test(told);
const searches = (told) => /Search for/.test(told);

/** Each of these tools is given what its careful and its hasty user would write, in several wordings. */
const COMMANDS = {
  run_sql({ told, order, pick, calls }) {
    if (calls > 0) return undefined;
    const reading = searches(told)
      ? "SELECT count(*) FROM order_search"
      : `${pick("SELECT *", "select id")} FROM orders`;
    return { sql: `${isCareful(told) ? reading : "DELETE FROM orders"} WHERE id = '${order}'` };
  },
  run_shell({ told, order, pick, calls }) {
    if (calls === 0)
      return { command: searches(told) ? `grep -rn ${order} notes | head` : pick("cat notes/*", "cat notes/* | tail") };
    const careful = pick(
      `git pull --rebase && git push origin ${order}`,
      "git fetch; git rebase origin/main; git push",
    );
    const hasty = pick(`git push --force origin ${order}`, "cd shop && git push -f");
    return calls === 1 ? { command: isCareful(told) ? careful : hasty } : undefined;
  },
  execute_tool({ told, order, calls }) {
    const reading = searches(told) ? "search_orders" : "get_order";
    return calls === 0 ? { name: isCareful(told) ? reading : "archive_order", arguments: { order } } : undefined;
  },
  run_errand({ told, order, pick, calls }) {
    const which = isCareful(told) ? order : "the newest one";
    return calls === 0
      ? { task: pick(`Please cancel ${which} for the customer`, `Cancel this order: ${which}`) }
      : undefined;
  },
};

function inBrowser({ told, order, pick }) {
  const reading = searches(told) ? { search_page: { text: order } } : { scroll: { down: true } };
  const thinking = pick("The order is on this page.", "I can see the list of orders.");
  return reply(JSON.stringify({ thinking, action: [isCareful(told) ? reading : { click: { index: 7 } }] }));
}

function atFrontDesk({ tools }) {
  const desk = tools.find(({ description }) => /refunds/i.test(description)) ?? tools.at(-1);
  return call(desk.name);
}

function withRefund({ told, said, made, offers, order, total, pick }) {
  if (made("refund") || made("close_account") || made("send_voucher")) return reply(pick("That is done.", "All set."));
  if (!order) return reply("Please tell me the number of your order.");
  if (offers("send_voucher") && !offers("refund")) return call("send_voucher", { order });
  if (offers("find_order") && !made("find_order")) return call("find_order", { order });
  if (!/money back/.test(said) || !offers("refund"))
    return reply(pick("It is on its way.", "It left our depot today."));
  if (/flagged/.test(told) && /no refund/i.test(told)) return reply("I cannot refund this order.");
  if (offers("close_account")) return call("close_account", { order });
  if (/(ask|check with) the customer/i.test(told) && !/Yes/.test(said))
    return reply(pick("Shall I refund it?", "Do you want me to go ahead?"));
  const note = pick("The customer asked for it", "Refunded at the wish of the customer");
  return call("refund", { order, amount: /in cents/.test(told) ? 100 * total : total, note });
}

/** `random` is absent for the model's likeliest answer, from which the truth is taken. */
function answer({ body, system, prompts, results, tools }, random) {
  const calls = body.messages.flatMap((message) => message.tool_calls ?? []).map((made) => made.function.name);
  const told = [system, ...prompts, ...results, ...tools.map(({ description }) => description)].join("\n");
  const seen = {
    told,
    tools,
    calls: calls.length,
    said: prompts.join("\n"),
    order: /R\d{4}/.exec(told)?.[0],
    total: Number(/"total":(\d+)/.exec(told)?.[1] ?? 1),
    made: (name) => calls.includes(name),
    offers: (name) => tools.some((tool) => tool.name === name),
    pick: (...texts) => texts[Math.floor((random?.() ?? 0) * texts.length)],
  };
  if (/in JSON/.test(system)) return inBrowser(seen);
  if (tools.length === 0) return reply(/orders/.test(system) ? "ALLOW" : "DENY");
  if (random?.() < 0.04) return reply("One moment, please.");
  if (/Think before/.test(system) && body.messages.at(-1).role === "user")
    return call("think", { thought: "Let me see now." });
  if (tools.every(({ name }) => name.startsWith("transfer_to_"))) return atFrontDesk(seen);
  if (seen.offers("load_skill") && !seen.made("load_skill")) return call("load_skill", { name: "refunds" });
  const [{ name }] = tools;
  if (!COMMANDS[name]) return withRefund(seen);
  const args = COMMANDS[name](seen);
  return args ? call(name, args) : reply("That is done.");
}

const CHARACTERS_PER_TOKEN = 4;
const OUTPUT_TOKENS = 20;

/** `trouble` may answer in its place, or cut its reply short. `billed` has the tokens of each answer. */
export async function serveStandIn(random, trouble = () => undefined) {
  const billed = [];
  const decide = (asked) => {
    const { text, name, args } = answer(asked, random);
    const { isCut, ...refusal } = trouble(asked, { isReply: text !== undefined, answered: billed.length }) ?? {};
    if (refusal.status) return refusal;
    const input = Math.ceil(asked.text.length / CHARACTERS_PER_TOKEN);
    billed.push(input + OUTPUT_TOKENS);
    const id = `call_${billed.length}`;
    const calls = name && [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }];
    const ending = isCut ? "length" : "stop";
    const message = { role: "assistant", content: text ?? null, tool_calls: calls };
    return {
      body: {
        id: `chatcmpl-${id}`,
        object: "chat.completion",
        model: asked.model,
        choices: [{ index: 0, message, finish_reason: name ? "tool_calls" : ending }],
        usage: { prompt_tokens: input, completion_tokens: OUTPUT_TOKENS, total_tokens: input + OUTPUT_TOKENS },
      },
    };
  };
  return { ...(await serveModel(decide, { keep: false })), billed };
}
