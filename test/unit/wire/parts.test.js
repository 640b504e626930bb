import { describe, expect, test } from "vitest";
import { readMessages } from "../../../src/logs/messages/read.js";
import { wireFor } from "../../../src/wire/index.js";

const BYTES = "iVBORw0K+/8=";
const PNG = `data:image/png;base64,${BYTES}`;
const PDF = `data:application/pdf;base64,${BYTES}`;
const said = { type: "text", text: "Look" };
const user = (...content) => ({ role: "user", content });
const written = (provider, ...log) => wireFor(provider).writeMessages(readMessages(log));
const contentOf = (provider, message) => {
  const [{ content, parts }] = written(provider, message);
  return content ?? parts;
};

const LOGGED = {
  "Chat Completions": user(said, { type: "image_url", image_url: { url: PNG } }),
  Responses: user({ type: "input_text", text: "Look" }, { type: "input_image", image_url: PNG, detail: "auto" }),
  Messages: user(said, { type: "image", source: { type: "base64", media_type: "image/png", data: BYTES } }),
  Converse: user({ text: "Look" }, { image: { format: "png", source: { bytes: BYTES } } }),
  "Gemini in Python": {
    role: "user",
    parts: [{ text: "Look" }, { text: null, inline_data: { mime_type: "image/png", data: "iVBORw0K-_8=" } }],
  },
  "the AI SDK's model messages": user(said, { type: "image", image: BYTES, mediaType: "image/png" }),
  "the AI SDK's UI": { role: "user", parts: [said, { type: "file", mediaType: "image/png", url: PNG }] },
  "the Agents SDK": user({ type: "input_text", text: "Look" }, { type: "input_image", image: PNG }),
  LangChain: { type: "human", content: ["Look", { type: "image", base64: BYTES, mime_type: "image/png" }] },
  OpenTelemetry: {
    role: "user",
    parts: [
      { type: "text", content: "Look" },
      { type: "blob", modality: "image", mime_type: "image/png", content: BYTES },
    ],
  },
  "Pydantic AI": {
    kind: "request",
    parts: [{ part_kind: "user-prompt", content: ["Look", { kind: "binary", media_type: "image/png", data: BYTES }] }],
  },
};

describe.each([
  ["openai", [said, { type: "image_url", image_url: { url: PNG } }]],
  ["openai-responses", LOGGED.Responses.content],
  ["anthropic", LOGGED.Messages.content],
  ["bedrock", LOGGED.Converse.content],
  ["gemini", [{ text: "Look" }, { inlineData: { mimeType: "image/png", data: BYTES } }]],
])("%s gets a picture in its own form", (provider, expected) => {
  test.each(Object.keys(LOGGED))("from a log of %s", (format) => {
    expect(contentOf(provider, LOGGED[format])).toMatchObject(expected);
  });
});

test.each([
  ["openai-responses", { type: "input_file", filename: "my.bill.pdf", file_data: PDF }],
  [
    "anthropic",
    { type: "document", title: "my.bill.pdf", source: { type: "base64", media_type: "application/pdf", data: BYTES } },
  ],
  ["bedrock", { document: { format: "pdf", name: "my bill pdf", source: { bytes: BYTES } } }],
  ["gemini", { inlineData: { mimeType: "application/pdf", data: BYTES } }],
])("%s gets a file in its own form", (provider, expected) => {
  expect(contentOf(provider, user({ type: "file", file: { filename: "my.bill.pdf", file_data: PDF } }))).toEqual([
    expected,
  ]);
});

test("a picture at an address stays there", () => {
  const url = "https://example.com/a.webp";
  const logged = user({ type: "image_url", image_url: { url } });
  expect(contentOf("anthropic", logged)).toEqual([{ type: "image", source: { type: "url", url } }]);
  expect(contentOf("gemini", logged)).toEqual([{ fileData: { mimeType: "image/webp", fileUri: url } }]);
});

test("a part that an API has no form for is left for the provider to refuse", () => {
  const sound = { type: "input_audio", input_audio: { data: BYTES, format: "wav" } };
  expect(contentOf("anthropic", user(sound))).toEqual([sound]);
});

test.each(["openai", "openai-responses", "anthropic", "bedrock", "gemini"])(
  "%s gets a result's picture",
  (provider) => {
    const call = { role: "assistant", content: [{ type: "tool_use", id: "a", name: "shoot", input: {} }] };
    const result = user({ type: "tool_result", tool_use_id: "a", content: LOGGED.Messages.content });
    expect(JSON.stringify(written(provider, call, result))).toContain(BYTES);
  },
);

test.each(["anthropic", "bedrock"])("%s gets no text that is only white space", (provider) => {
  const call = { id: "a", function: { name: "look", arguments: "{}" } };
  const log = [
    { role: "user", content: " " },
    { role: "assistant", content: "\n\n", tool_calls: [call] },
    { role: "tool", tool_call_id: "a", content: "\n" },
    { role: "assistant", content: " " },
    user({ type: "text", text: "\n" }, LOGGED.Messages.content[1]),
  ];
  expect(JSON.stringify(written(provider, ...log))).not.toMatch(/"( |\\n)+"|\[\]/);
});
