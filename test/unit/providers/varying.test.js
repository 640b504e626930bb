import { expect, test } from "vitest";
import { dividerFor } from "../../../src/core/variation.js";
import { markingFor } from "../../../src/providers/prompt-cache.js";
import { onTerms } from "../../../src/providers/terms.js";
import { varying } from "../../../src/providers/varying.js";
import { wireFor } from "../../../src/wire/index.js";
import { readRequest } from "../../../src/wire/request.js";

const PROVIDERS = ["openai", "openai-responses", "anthropic", "gemini", "bedrock", "module.js"];
const DIVIDER = "= = =";

async function sent(provider, { system = "Rules.", params = {}, caching, mayWarm = true, varies = true } = {}) {
  const wire = wireFor(provider);
  const request = wire.request({ model: "m", system, tools: [], params }, [{ role: "user", text: "Hello" }]);
  const echo = async (body) => ({ kind: "answered", status: 200, body });
  const variation = varies ? { divider: DIVIDER, mayWarm } : undefined;
  const { body } = await onTerms({ variation }, () => markingFor(wire, varying(wire, echo))(request, caching));
  return { body, system: readRequest(wire, body).system, last: JSON.stringify(body[wire.history].at(-1)) };
}

test.each(PROVIDERS)("on %s the divider ends the prompt, or is all of it", async (provider) => {
  const { system, last } = await sent(provider);
  expect(system).toEqual(expect.stringMatching(/^Rules\.\s*= = =$/));
  expect(last.includes(DIVIDER)).toEqual(false);
  expect((await sent(provider, { system: "" })).system).toBe(DIVIDER);
});

test.each(PROVIDERS.slice(0, -1))(
  "on %s it follows a long conversation, so that all before it stays cached",
  async (provider) => {
    const { body } = await sent(provider, { caching: { key: "k", isLong: true } });
    expect(JSON.stringify(body[wireFor(provider).history])).toMatch(/Hello".*"= = ="[}\]]+$/);
  },
);

test("a server that refuses a system message at the end gets the divider in the prompt, and is not asked twice", async () => {
  const wire = wireFor("openai");
  const request = wire.request({ model: "m", system: "Rules.", tools: [], params: {} }, [{ role: "user", text: "Hi" }]);
  const lengths = [];
  const send = varying(wire, async ({ messages }) => {
    lengths.push(messages.length);
    return { kind: "answered", status: messages.at(-1).role === "system" ? 400 : 200 };
  });
  const ask = () => onTerms({ variation: { divider: DIVIDER } }, () => send(request, { isLong: true }));
  expect((await ask()).status).toEqual(200);
  expect((await ask()).status).toEqual(200);
  expect(lengths).toEqual([3, 2, 2]);
});

test.each(["anthropic", "bedrock"])("on %s it stands after the mark on the prompt", async (provider) => {
  const { body } = await sent(provider, { caching: { key: "k" } });
  expect(JSON.stringify(body.system)).toMatch(/Rules\.".*cache.*= = ="}]$/);
});

test.each([
  [{ temperature: 0, top_p: 0.1, seed: 7 }, true, { temperature: 1 }],
  [{ temperature: 0, seed: 7 }, false, { temperature: 0 }],
  [{ temperature: 0.7, top_p: 0.9 }, true, { temperature: 0.7, top_p: 0.9 }],
  [{}, true, {}],
])("%j, where warming is %s, is sent as %j", async (params, mayWarm, expected) => {
  const { temperature, top_p, seed } = (await sent("openai", { params, mayWarm })).body;
  expect({ temperature, top_p, seed }).toEqual(expected);
});

test.each([
  ["gemini", "generationConfig"],
  ["bedrock", "inferenceConfig"],
])("on %s the temperature is in %s", async (provider, holder) => {
  expect((await sent(provider, { params: { [holder]: { temperature: 0 } } })).body[holder].temperature).toBe(1);
});

test("a trial with no variation is sent as it is", async () => {
  const { body, system } = await sent("openai", { params: { temperature: 0 }, varies: false });
  expect(system).toEqual("Rules.");
  expect(body.temperature).toEqual(0);
});

test("dividers are many, and have no words", () => {
  const all = new Set(Array.from({ length: 1000 }, (_, step) => dividerFor(step / 1000)));
  expect(all.size).toEqual(120);
  expect([...all].join("")).toEqual(expect.not.stringMatching(/[a-z\d]/i));
});
