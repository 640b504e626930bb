import { onTestFinished } from "vitest";
import { tool } from "./project.js";
import { serveModel } from "./stand-in-model.js";

export const SUITE = "cases/suite.yaml";

export async function model(decide) {
  const server = await serveModel(decide);
  onTestFinished(server.close);
  return server;
}

/** Calls the tool that the prompt names, unless another tool's description claims it with "takes NAME". */
export function byDescription({ prompt, tools, results }) {
  if (results.length > 0) return { reply: "Done." };
  const wanted = tools.find(({ name }) => prompt.includes(name))?.name;
  return (
    tools.find(({ description }) => description?.includes(`takes ${wanted}`))?.name ?? wanted ?? { reply: "Hello." }
  );
}

export const toolsWith = (descriptions = {}) =>
  ["search", "lookup", "refund"].map((name) => tool(name, descriptions[name]));
export const firstMove = (name, more = {}) => ({
  id: name,
  prompt: `Please ${name}`,
  expect: { calls: [name] },
  ...more,
});
export const BROKEN = { tools: toolsWith({ refund: "It takes search too." }) };

export const shop = (server, agent = {}, rest = {}) => ({
  agent: { provider: "openai", model: "m", baseUrl: server.url, tools: toolsWith(), ...agent },
  cases: [firstMove("search"), firstMove("lookup")],
  ...rest,
});
