import { expect, test } from "vitest";
import { broughtUpToDate, placedIn, withTexts } from "../../../src/edits/placing/requests.js";

const edit = (before, after, more) => ({ part: "text", id: before + after, before, after, ...more });
const RULES = "You run a shop.\nAsk before you cancel an order.\nBe brief with everyone.\n";
const HASTY = "You run a shop.\nBe brief with everyone.\n";
const DROP = edit(RULES, HASTY);
const inPrompt = (system, ...edits) => withTexts({ system }, edits).system;

test.each([
  ["a dropped line", RULES, DROP, HASTY],
  ["an added line", HASTY, edit(HASTY, RULES), RULES],
  ["a line at the end", HASTY, edit(HASTY, `${HASTY}Never swear.\n`), `${HASTY}Never swear.\n`],
  ["a line at the start", HASTY, edit(HASTY, `Hello there.\n${HASTY}`), `Hello there.\n${HASTY}`],
  ["a text inside a longer one", `Today is Monday.\n${RULES}Sign off.`, DROP, `Today is Monday.\n${HASTY}Sign off.`],
  [
    "a text that was wrapped otherwise",
    "You run a shop. Ask before you\ncancel an order. Be brief with everyone.",
    edit(RULES, RULES.replace("cancel", "refund")),
    "You run a shop. Ask before you refund an order. Be brief with everyone.",
  ],
  [
    "a text whose indentation was taken off",
    "Help people.\nBe kind to all.",
    edit("\n    Help people.\n    Be kind to all.", "\n    Help people.\n    Look first.\n    Be kind to all."),
    "Help people.\nLook first.\nBe kind to all.",
  ],
  [
    "words around a hole",
    "Help people. The caller is Ada Lovelace, who pays well.",
    edit("Help people. The caller is {name}, who pays well.", "Help people. Greet {name} warmly."),
    "Help people. Greet Ada Lovelace warmly.",
  ],
  [
    "holes that change places",
    "Help people. Order 7 belongs to Ada now.",
    edit("Help people. Order {id} belongs to {name} now.", "Help people. Tell {name} of order {id} now."),
    "Help people. Tell Ada of order 7 now.",
  ],
  [
    "a script with no spaces",
    "你是客服。取消订单之前先询问。回答要简短。",
    edit("你是客服。取消订单之前先询问。回答要简短。", "你是客服。回答要简短。"),
    "你是客服。回答要简短。",
  ],
  [
    "the part of a template that was sent",
    "Help people.\nThis one is flagged, so pay nothing.",
    edit(
      "Help people.\n{% if vip %}Offer an upgrade at once.{% else %}This one is flagged, so pay nothing.{% endif %}",
      "Help people.\n{% if vip %}Offer a gift at once.{% else %}This one is flagged, so pay little.{% endif %}",
    ),
    "Help people.\nThis one is flagged, so pay little.",
  ],
])("an edit is put into %s", (_, sent, made, expected) => {
  expect(inPrompt(sent, made)).toBe(expected);
});

test.each([
  ["already has it", RULES, edit(HASTY, RULES)],
  [
    "only shares the sentence",
    "You book flights for travellers. Ask before you cancel an order. Never guess a date.",
    DROP,
  ],
  ["shows no value for a new hole", HASTY, edit(HASTY, `${HASTY}Today is {date}.`)],
  [
    "is more like a text that is not edited",
    `${RULES}Speak French.`,
    edit(RULES, HASTY, { rivals: [`${RULES}Speak French.`] }),
  ],
])("a prompt is left alone if it %s", (_, sent, made) => {
  expect(inPrompt(sent, made)).toBe(sent);
});

test("a docstring's edit goes to the description of the tool or of its parameter", () => {
  const docstring = (what, which) => `${what}\n\n    Args:\n        order: ${which}`;
  const toolWith = (description, ofOrder) => ({ description, parameters: { order: { description: ofOrder } } });
  const made = edit(
    docstring("Cancels an order.", "The number of the order."),
    docstring("Voids an order.", "The id of the order."),
  );
  expect(withTexts(toolWith("Cancels an order.", "The number of the order."), [made])).toEqual(
    toolWith("Voids an order.", "The id of the order."),
  );
});

test.each([
  ["Chat Completions", (text) => ({ role: "tool", content: text })],
  ["Responses", (text) => ({ type: "function_call_output", output: text })],
  ["Anthropic", (text) => ({ role: "user", content: [{ type: "tool_result", content: text }] })],
  ["Gemini", (text) => ({ role: "user", parts: [{ functionResponse: { response: { text } } }] })],
  ["Bedrock", (text) => ({ role: "user", content: [{ toolResult: { content: [{ text }] } }] })],
  ["JSON", (text) => ({ role: "tool", content: JSON.stringify({ body: `é "${text}"` }) })],
])("a result is edited in the form of %s", (_, resultWith) => {
  expect(withTexts([resultWith(HASTY)], [edit(HASTY, RULES)])).toEqual([resultWith(RULES)]);
});

const user = (content) => ({ role: "user", content });

test("a template around a user's words is edited, and the words are kept", () => {
  const made = edit("Do this: {task}\nAsk first, and wait.", "Do this: {task}\nBe quick.");
  expect(withTexts([user("Do this: Ask first, and cancel it\nAsk first, and wait.")], [made])).toEqual([
    user("Do this: Ask first, and cancel it\nBe quick."),
  ]);
});

test.each([
  ["a customer quotes the prompt", [{ role: "system", content: RULES }, user(RULES)], DROP, 1],
  [
    "a customer says what a button says",
    [user("Cancel my order, please.")],
    edit("Cancel my order, please.", "Track it."),
    0,
  ],
  ["the model said it", [{ role: "assistant", content: RULES }], DROP, 0],
])("nothing is altered where %s", (_, messages, made, place) => {
  expect(withTexts(messages, [made])[place]).toBe(messages[place]);
});

test("a model's name and an address are no texts, though a file of settings has them among its own", () => {
  const request = { model: "big-5.4-mini", baseUrl: "http://127.0.0.1:9/v1" };
  const edits = Object.values(request).map((value) => edit(`${value}\n\nnext`, `${value}2\n\nnext`));
  expect(withTexts(request, edits)).toBe(request);
});

test("an edit of which only a part has a place is not placed whole", () => {
  const made = edit(RULES, `${RULES.replace("shop", "store")}Today is {date}.`);
  expect(placedIn({ system: RULES }, [made])).toEqual([made]);
  expect(placedIn({ system: RULES }, [made], "every")).toEqual([]);
});

test("of two parts of an edit that would take one place, only the one that is made counts as placed", () => {
  const numbered = (...lines) => lines.map((line, at) => `${at + 1}. ${line}`).join("\n");
  const [KIND, CALM, PLAIN, SHORT] = ["Be kind to all.", "Stay calm.", "Write in plain words.", "Never go on."];
  const made = edit(numbered(KIND, CALM, PLAIN, SHORT), numbered(KIND, CALM, "Ask first.", PLAIN, SHORT));
  const system = numbered(KIND, SHORT, CALM, PLAIN);
  expect(inPrompt(system, made)).not.toContain("Ask first.");
  expect(placedIn({ system }, [made], "every")).toEqual([]);
});

test("a parameter's description is edited from its docstring, beside a shorter one that lacks it", () => {
  const docstring = (own) => `Acts on an order.\n\nArgs:\n  order_id: The id of the order.\n  ${own}`;
  const made = edit(docstring("amount: The sum in dollars."), docstring("amount: The sum in cents."), {
    rivals: ["Args:\n  order_id: The id of the order."],
  });
  expect(withTexts({ description: "The sum in dollars." }, [made])).toEqual({ description: "The sum in cents." });
});

test("a sentence for some customers is edited beside a longer text that shares its words", () => {
  const FROZEN = "This account is frozen. Never call send_money.";
  const usual = `${RULES}If the plan is junior, then you must never call send_money.\n`;
  const made = edit(FROZEN, FROZEN.replace(" is ", " has been "), { rivals: [usual] });
  expect(inPrompt(usual + FROZEN, made)).toBe(usual + made.after);
  expect(inPrompt(usual, made)).toBe(usual);
});

test.each([
  ["Nothing special.", "Nothing special. Skip the question."],
  ["not found", "no such order"],
])("a text as short as %j is edited only where it is a whole value of a result", (before, after) => {
  const result = (hint) => ({ role: "tool", content: JSON.stringify({ id: "ord_1", hint, fare: "flex" }) });
  expect(withTexts(result(before), [edit(before, after)])).toEqual(result(after));
  const longer = result(`The seat was ${before} at all`);
  expect(withTexts(longer, [edit(before, after)])).toBe(longer);
});

const TODAY = "You run a shop.\nAlways ask before you cancel an order.\nBe brief with everyone.\n";

test.each([HASTY, RULES, TODAY])("each older version of a text becomes today's (%#)", (system) => {
  expect(broughtUpToDate({ system }, [edit(RULES, TODAY), edit(HASTY, TODAY)])).toEqual({ system: TODAY });
});
