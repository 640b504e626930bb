// Runs the manual's steps against stand-ins for the stores, and reads what they saved.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { load } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { eachLog } from "../../src/logs/read.ts";
import { logsMatching } from "../../src/system/files/names.ts";
import { execute, project, ROOT } from "../support/project.js";
import { said, user } from "../support/traffic.js";

const [, WORKFLOW] = /```yaml\n(# .github.*?)```/s.exec(readFileSync(join(ROOT, "docs/logs.md"), "utf8"));
const WEEK_MS = 7 * 86_400_000;
const TIME = "2027-01-01T00:00:00Z";
const CURSOR = "a+b/c==";

const isWeek = (from, to) => new Date(to) - new Date(from) === WEEK_MS && new Date(to) < Date.now();

function batch(id) {
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify([user(id)]),
    "gen_ai.output.messages": JSON.stringify([said("ok")]),
  };
  const listed = Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  return { scopeSpans: [{ spans: [{ traceId: id, spanId: id, attributes: listed }] }] };
}

/** A page may be empty and still have a next one. */
const PAGES = new Map([
  [undefined, [["a"], "empty"]],
  ["empty", [[], CURSOR]],
  [CURSOR, [["b"], null]],
]);

/** Each gives nothing for a request that the store would refuse. */
const STORES = {
  Jaeger: (path, query) =>
    path === "/api/v3/traces" &&
    isWeek(query["query.startTimeMin"], query["query.startTimeMax"]) && {
      result: { resourceSpans: ["a", "b"].map(batch) },
    },
  Tempo: (path, { start, end }) =>
    path === "/api/search"
      ? isWeek(1000 * start, 1000 * end) && { traces: [{ traceID: "a" }, { traceID: "b" }] }
      : { batches: [batch(path.replace("/api/traces/", ""))] },
  Langfuse(path, { cursor, fromStartTime, toStartTime }) {
    const [ids, next] = PAGES.get(cursor) ?? [];
    const row = (id) => ({
      id,
      traceId: id,
      type: "GENERATION",
      startTime: TIME,
      input: [user(id)],
      output: said("ok"),
    });
    const isRight = ids && path === "/api/public/v2/observations" && isWeek(fromStartTime, toStartTime);
    return isRight && { data: ids.map(row), meta: { cursor: next } };
  },
  LangSmith(path, { cursor, min_start_time, max_start_time }) {
    const [ids, next] = PAGES.get(cursor) ?? [];
    const row = (id) => ({ id, trace_id: id, run_type: "LLM", inputs: { messages: [user(id)] }, outputs: said("ok") });
    const isRight = ids && path === "/api/v2/runs/query" && isWeek(min_start_time, max_start_time);
    return isRight && { items: ids.map(row), next_cursor: next };
  },
};

test.each(Object.keys(STORES))("the step for %s saves a week's conversations, one record to a line", async (store) => {
  const server = createServer(async (request, response) => {
    const [{ pathname, searchParams }, body] = [new URL(request.url, "http://store"), await text(request)];
    const answer = STORES[store](pathname, body ? JSON.parse(body) : Object.fromEntries(searchParams));
    response.writeHead(answer ? 200 : 400).end(JSON.stringify(answer));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");

  const folder = project();
  const { run } = load(WORKFLOW).jobs.routing.steps.find(({ name }) => name === `From ${store}`);
  const env = { [store.toUpperCase()]: `http://127.0.0.1:${server.address().port}`, KEYS: "a:b", KEY: "k" };
  const result = await execute("bash", ["--norc", "-eo", "pipefail", "-c", run], { cwd: folder.dir, env });
  expect(result).toMatchObject({ status: 0, stderr: "" });

  const found = [];
  const note = ({ line, read }) => found.push(`${line()} ${read().messages[0].text}`);
  await eachLog(logsMatching(folder.dir, ["logs"]), note, (bad) => found.push(bad));
  expect(found).toEqual(["1 a", "2 b"]);
});
