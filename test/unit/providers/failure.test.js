import { expect, test } from "vitest";
import { classify } from "../../../src/providers/failure.js";
import { withoutEcho } from "../../../src/sampling/private-quotes.js";
import { wireFor } from "../../../src/wire/index.js";

function failureOf(status, message, said = "Hello") {
  const request = { messages: [{ role: "user", content: said }], tools: [{ type: "function", name: "look" }] };
  const reply = { kind: "answered", status, body: { error: { message } }, text: message };
  const { kind, why, stopsAll = false } = classify(reply, { wire: wireFor("openai"), request, keyName: "the key" });
  return { kind, reason: why.reason, stopsAll };
}

const SPENT = { kind: "final", reason: "quota", stopsAll: true };
const ITS_OWN = { kind: "final", reason: "rejected", stopsAll: false };

test.each([
  [400, "You have reached your specified workspace API usage limits.", SPENT],
  [400, "ExceededBudget: Key over 30d budget.", SPENT],
  [403, "This team is out of credits.", SPENT],
  [400, "The thinking budget exceeds max_tokens.", ITS_OWN],
  [429, "Quota exceeded for requests per minute.", { kind: "transient", reason: "outage", stopsAll: false }],
  [404, "File file_9 was not found for this model.", ITS_OWN],
  [403, "You do not have permission to access the File x9 or it may not exist.", ITS_OWN],
  [404, "No endpoints take pictures.", ITS_OWN],
  [404, "model: claude-nine", { ...ITS_OWN, stopsAll: true }],
])("%i %s", (status, message, expected) => {
  expect(failureOf(status, message)).toEqual(expected);
});

test.each(["My credit balance is too low", "Is my budget exceeded?", "Send me the schema"])(
  "an error that repeats %j is not taken at those words",
  (said) => {
    expect(failureOf(400, `Cannot read the message ${said}`, said)).toEqual(ITS_OWN);
  },
);

test("an error that repeats the whole request is no rejected tool", () => {
  expect(failureOf(400, "[{'loc': ('body',), 'input': {'tools': []}}]")).toEqual(ITS_OWN);
});

test.each([
  ["Your usage limit is reached.", "Your usage limit is reached."],
  ["Blocked: 'I am Zoë Quillfeather, your", "Blocked: … … … … your"],
  ["Blocked: Zo\\u00eb Quillf...", "Blocked: … …"],
])("of a private conversation, %j is told as %j", (quote, told) => {
  const opening = [{ role: "user", text: "I am Zoë Quillfeather, your limit is wrong" }];
  expect(withoutEcho({ reason: "auth", quote }, { opening }).quote).toBe(told);
});
