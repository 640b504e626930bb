// The request that hands a server its prompt, and the reply in what it answers.
import { asObject, asText, type Json, mapLeaves, own, toJson, tryParseJson } from "../../core/json.js";
import type { ServerSettings } from "../../core/suite.js";
import { readEvents } from "../../wire/http.js";
import { messagesForUsers } from "../../wire/module.js";
import type { Start } from "../code/runner.js";

export function requestFor(
  { method, path, headers, body }: ServerSettings["request"],
  { prompt, earlier }: Start,
  trial: string,
): { path: string; init: RequestInit } {
  const messages = messagesForUsers([...earlier, { role: "user", text: prompt }]);
  const values: Record<string, string> = { prompt, trial, messages: toJson(messages) };
  // In one pass, since a prompt may hold a placeholder's name.
  const filled = (text: string, write = (value: string): string => value): string =>
    text.replace(/\{(prompt|trial|messages)\}/g, (_, name) => write(values[name] ?? ""));
  const sent = mapLeaves(body, (leaf) =>
    leaf === "{messages}" ? messages : typeof leaf === "string" ? filled(leaf) : leaf,
  );
  const all = new Headers(Object.entries(headers).map(([name, value]) => [name, filled(value, encodeURIComponent)]));
  if (sent !== undefined && !all.has("content-type"))
    all.set("content-type", typeof sent === "string" ? "text/plain" : "application/json");
  const isForm = all.get("content-type")?.includes("urlencoded");
  const text = isForm ? String(new URLSearchParams(sent as Record<string, string>)) : (asText(sent) ?? toJson(sent));
  return { path: filled(path, encodeURIComponent), init: { method, headers: all, body: text } };
}

function atPointer(value: Json | undefined, pointer: string): Json | undefined {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys.reduce(
    (part, key) => (Array.isArray(part) ? part.at(key === "-" ? -1 : Number(key)) : own(asObject(part), key)),
    value,
  );
}

/** What `pointer` finds in a response. In a stream of events or of lines, the pieces that it finds are joined. */
export function replyIn(text: string, pointer: string): string | undefined {
  if (pointer === "") return asText(tryParseJson(text)) ?? text.trim();
  const whole = tryParseJson(text);
  const parts =
    whole === undefined ? [...readEvents(Buffer.from(text)), ...text.split("\n").map(tryParseJson)] : [whole];
  const found = parts.map((part) => atPointer(part, pointer)).filter((value) => value != null);
  return found.length > 0 ? found.map((value) => asText(value) ?? toJson(value)).join("") : undefined;
}
