import { within } from "../core/errors.js";
import { asNumber, asObject, asText, toJson } from "../core/json.js";
import type { Secrets } from "../core/secrets.js";
import type { Program, ServerSettings } from "../core/suite.js";
import { errorAt } from "../system/files/locate.js";
import { folderIn, readProgram } from "./command.js";
import type { Placed } from "./layers.js";
import { readHeaders } from "./model.js";

const asPath = (written: string): string => (written.startsWith("/") ? written : `/${written}`);

export function readServer({ value, where }: Placed, secrets: Secrets): { program: Program; server: ServerSettings } {
  const { command = [], ready, request: written, reply, workers } = asObject(value);
  const { method = "POST", path, headers, body } = asObject(written);
  for (const [at, given] of [
    [["request", "path"], path],
    [["ready"], ready],
  ] as const)
    if (/^https?:/i.test(String(given)))
      throw errorAt(
        within(where, ...at),
        "this is a whole address, and routecheck chooses the port.",
        "Write the path alone, such as /chat.",
      );
  if (!/\{(prompt|messages)\}/.test(toJson([path, body])))
    throw errorAt(
      within(where, "request"),
      "the request does not carry the prompt.",
      'Put "{prompt}" or "{messages}" in its body, with the quotes.',
    );
  // Without quotes, YAML reads {port} as a mapping.
  if (/\{"(port|prompt|messages|trial)":null\}/.test(toJson(value)))
    throw errorAt(where, "a placeholder has no quotes.", 'Write it as "{prompt}".');

  const pointer = asText(reply);
  return {
    program: readProgram({ value: command, where: within(where, "command") }, folderIn({ value, where })),
    server: {
      ready: ready === undefined ? undefined : asPath(String(ready)),
      request: {
        method: String(method).toUpperCase(),
        path: asPath(String(path)),
        headers: readHeaders(headers, secrets),
        body,
      },
      reply: pointer && asPath(pointer),
      workers: asNumber(workers) ?? 1,
    },
  };
}
