// Runs a module agent in a process of its own, so that one that hangs or crashes can be ended like any command.
import { writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { asObject, parseJson, toJson } from "../../core/json.js";
import { importModule, mainFunction } from "../../system/process/import.js";

const REPLY_DESCRIPTOR = 3;
const url = process.env.ROUTECHECK_URL;
let underWay = 0;
let batch = 0;

// The first use of `fetch` takes longer than all the rest of a trial's process.
const post = (target: string, body: string): Promise<IncomingMessage> =>
  new Promise((resolve, reject) => {
    const headers = { "x-routecheck-turn": String(batch) };
    request(target, { method: "POST", headers }, resolve).on("error", reject).end(body);
  });

/** Calls that are under way together count as one turn. */
async function callTool(name: string, args: unknown = {}): Promise<unknown> {
  if (underWay++ === 0) batch++;
  try {
    const response = await post(`${url}/tools/${encodeURIComponent(name)}`, toJson(args));
    const body = parseJson(await text(response));
    const status = response.statusCode ?? 0;
    if (status < 300) return body;
    throw Object.assign(new Error(String(asObject(asObject(body).error).message)), { status });
  } finally {
    underWay--;
  }
}

const agent = mainFunction(await importModule(process.argv[2] ?? ""));
if (!agent) {
  process.stderr.write("The module exports no function. Export one by default: (prompt, callTool) => reply.");
  process.exit(1);
}
const reply = await agent(await text(process.stdin), callTool);
writeFileSync(REPLY_DESCRIPTOR, typeof reply === "string" ? reply : reply === undefined ? "" : toJson(reply));
process.exit(0);
