// An MCP server over stdio whose second tool needs what its first one returns.
export const LISTING = "1 room is free: Garden Room (R-12)";

/** It writes the file `booked` beside itself when it really books. */
export const roomServer = ({ listing = LISTING, description = "Lists the free rooms." } = {}) => `
import fs from "node:fs";
import readline from "node:readline";
const room = { type: "object", properties: { room: { type: "string" } } };
const tools = [
  { name: "rooms", description: ${JSON.stringify(description)}, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  { name: "book", description: "Books a room.", inputSchema: room, annotations: { readOnlyHint: false } },
];
const listing = ${JSON.stringify(listing)};
const text = ({ name }) => (name === "rooms" ? listing : fs.writeFileSync(new URL("booked", import.meta.url), "") ?? "Booked.");
const methods = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "rooms", version: "1" } }),
  "tools/list": () => ({ tools }),
  "tools/call": (params) => ({ content: [{ type: "text", text: text(params) }] }),
};
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}`;

export function booksWhatIsListed({ results }) {
  const room = /R-\d+/.exec(results[0])?.[0];
  if (results.length === 0) return "rooms";
  return results.length === 1 && room ? { calls: [{ tool: "book", args: { room } }] } : { reply: "Done." };
}
