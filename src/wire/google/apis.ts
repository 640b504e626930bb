// Google names the model in the URL. What stands before it there, such as a project, is a request's `route`.
import { type JsonObject, omit, toJson } from "../../core/json.js";
import { messages } from "../anthropic/vendor.js";
import { newId, toolsField } from "../common.js";
import { eventStream } from "../http.js";
import type { Api } from "../vendor.js";
import { contentWire, writeModelParts } from "./content.js";
import { readGoogleError } from "./errors.js";
import { gatherContent } from "./gather.js";
import { grouped, inCamelCase, ungrouped } from "./tools.js";

export const isOnVertex = (path: string): boolean => /^(\/v1\w*)*\/(projects|publishers)\//.test(path);

function readPath(path: string, usualRoute: string): { target: JsonObject; method: string } {
  const [, before = "", name = "", method = ""] =
    /^(.*)\/((?:models|tunedModels|endpoints)\/[^/?]+)(?::|%3A)(\w+)/.exec(path) ?? [];
  const route = before.replace(/^(\/v1\w*)+(?=\/v1)/, "");
  const model = decodeURIComponent(name).replace(/^models\//, "");
  return { target: { model, route: route === "" || route === usualRoute ? undefined : route }, method };
}

function writePath({ model, route }: JsonObject, usualRoute: string, method: string): string {
  const name = String(model);
  return `${route ?? usualRoute}/${name.includes("/") ? name : `models/${name}`}:${method}`;
}

function generateContent(usualRoute: string, isOwn: (path: string) => boolean): Api {
  return {
    ...contentWire,
    gather: gatherContent,
    serves: (path) => /(:|%3A)(streamG|g)enerateContent$|\/interactions$/.test(path) && isOwn(path),
    toPost: (request) => ({
      path: writePath(request, usualRoute, "generateContent"),
      body: { ...omit(request, ["model", "route", "tools"]), ...toolsField(grouped(request.tools)) },
    }),
    fromPost({ path, body: written }) {
      const { target, method } = readPath(path, usualRoute);
      const { tools, ...body } = inCamelCase(written);
      // Passed on unseen, either could have the agent run its real tools.
      if (!method) throw new Error("routecheck cannot answer the Interactions API. Use generateContent.");
      if (body.cachedContent)
        throw new Error("its tools may be in cached content, which routecheck cannot see. Turn context caching off.");
      return {
        request: { ...body, ...target, ...toolsField(ungrouped(tools)) },
        wantsStream: method.startsWith("stream"),
      };
    },
    respond: (model, text, calls) => ({
      candidates: [{ index: 0, content: { role: "model", parts: writeModelParts(text, calls) }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 0, candidatesTokenCount: 0, totalTokenCount: 0 },
      modelVersion: model,
      responseId: newId(""),
    }),
    stream: (response, { path }) =>
      /[?&]\$?alt=sse/.test(path)
        ? eventStream(`data: ${toJson(response)}\r\n\r\n`)
        : { contentType: "application/json", body: toJson([response]) },
  };
}

export const onGeminiApi = generateContent("/v1beta", (path) => !isOnVertex(path));
export const onVertex = generateContent("/v1/publishers/google", isOnVertex);

const CLAUDE_ROUTE = "/v1/publishers/anthropic";

export const claudeOnVertex: Api = {
  ...messages,
  readError: readGoogleError,
  serves: (path) => /\/publishers\/anthropic\/models\/(?!count-tokens).*:(streamR|r)awPredict$/.test(path),
  toPost: (request) => ({
    path: writePath(request, CLAUDE_ROUTE, "rawPredict"),
    body: { anthropic_version: "vertex-2023-10-16", ...omit(request, ["model", "route"]) },
  }),
  fromPost({ path, body }) {
    const { target, method } = readPath(path, CLAUDE_ROUTE);
    return { request: { ...omit(body, ["stream"]), ...target }, wantsStream: method.startsWith("stream") };
  },
};
