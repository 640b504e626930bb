import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readMessages } from "../../../src/logs/messages/read.ts";
import { eachLog } from "../../../src/logs/read.ts";
import { logsMatching } from "../../../src/system/files/names.ts";
import { jsonLines, project } from "../../support/project.js";
import { called, said, user } from "../../support/traffic.js";
import { zipOf } from "../../support/zip.js";

/** Each conversation of a folder as its texts, with the places of what could not be read. */
async function read(files) {
  const { dir } = project(files);
  const found = { logs: [], lines: [], bad: [] };
  const visit = (log) => {
    try {
      const { messages } = log.read();
      found.logs.push(messages.map(({ text, calls }) => calls?.[0]?.tool ?? text).join(" "));
      found.lines.push(log.line?.());
    } catch (error) {
      found.bad.push(error.problem);
    }
  };
  const skip = ({ message }) => found.bad.push(message.slice(dir.length + 1).split("  ")[0]);
  await eachLog(logsMatching(dir, ["."]), visit, skip);
  return found;
}

const RECORDS = ["Grüß", "再见"].map((words) => ({ messages: [user(words), said("ok")] }));
const BOTH = ["Grüß ok", "再见 ok"];
const LINES = jsonLines(RECORDS);
const pretty = (value) => JSON.stringify(value, null, 2);
const inUtf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["JSON Lines", LINES],
  ["gzipped JSON Lines", gzipSync(LINES)],
  ["a list on one line", JSON.stringify(RECORDS)],
  ["a gzipped list", gzipSync(pretty(RECORDS))],
  ["a list with one item to a line", `[\n${LINES.trim().replace("\n", ",\n")}\n]`],
  ["what jq prints", RECORDS.map(pretty).join("\n")],
  ["lines behind a logger's stamp", LINES.replace(/^(?=.)/gm, "2027-03-01 09:00:01,120 INFO chat: ")],
  ["UTF-16", inUtf16(LINES.replaceAll("\n", "\r\n"))],
  ["big-endian UTF-16", inUtf16(LINES).swap16()],
  ["a table of messages", "Export,,\nChat ID,Role,Message\n1,user,Grüß\n2,user,再见\n1,assistant,ok\n2,assistant,ok\n"],
])("%s is read under any name", async (_, content) => {
  for (const name of ["a.txt", "a.log", "a.csv", "a.json", "a.gz", "a"])
    expect(await read({ [name]: content }), name).toMatchObject({ logs: BOTH, bad: [] });
});

test.each([
  ["a table", 'id;question\n1;"Hi; there"\n2;[urgent] Bye\n'],
  ["a gzipped table", gzipSync("prompt\tid\nHi; there\t1\n[urgent] Bye\t2\n")],
  ["plain lines", "Hi; there\n[urgent] Bye\n"],
  ["quoted lines", '"Hi; there"\n"[urgent] Bye"\n'],
])("prompts are read from %s", async (_, content) => {
  expect(await read({ "a.log": content })).toMatchObject({ logs: ["Hi; there", "[urgent] Bye"], bad: [] });
});

const [FIRST, SECOND] = LINES.split(/(?<=\n)/);
const between = (bytes) => Buffer.concat([Buffer.from(FIRST), Buffer.from(bytes), Buffer.from(`\n${SECOND}`)]);

test.each([
  ["a line cut inside a letter", { a: between(Buffer.from('{"prompt": "再').subarray(0, -1)) }, "a:2"],
  ["a line cut after a comma", { a: between('{"messages": [{"role": "user"},') }, "a:2"],
  ["the tail of a line", { a: between('}], "n": 1}') }, "a:2"],
  ["a banner", { a: `[boot] listening on:\n${LINES}` }, "a:1"],
  ["a banner above a list", { a: `Exported today\n${pretty(RECORDS)}` }, "a:1"],
  ["a cut file", { a: LINES, b: pretty(RECORDS).slice(0, 40) }, expect.stringMatching(/^b:4:/)],
  ["a gzip without its end", { a: gzipSync(LINES).subarray(0, -6) }, "a"],
  ["a picture", { a: LINES, b: Buffer.from("\x89PNG\r\nIHDR\n\xff\xfe", "latin1") }, "b:1"],
  ["a zip of something else", { a: LINES, b: zipOf({ x: new Uint8Array(1) }) }, "b"],
  ["an error page", { a: LINES, "b.json": "404 page not found" }, "b.json:1"],
  ["a README", { a: LINES, "README.md": "Our logs.\n" }, "README.md:1"],
  ["a server's own log", { a: LINES, b: "2027-03-01 09:00:01 started\nINFO ready\n" }, "b:1"],
  ["a table of something else", { a: LINES, b: "day,count\n1,2\n" }, "b:1"],
])("%s is left out, and the rest is read", async (_, files, place) => {
  expect(await read(files)).toMatchObject({ logs: BOTH, bad: [place] });
});

test("a table loses only its bad rows", async () => {
  const found = await read({ a: 'id,prompt\n1,A\n2,B,C\n3,D\n4,"cut' });
  expect(found).toMatchObject({ logs: ["A", "D"], bad: ["a:5", "a:3"] });
});

test("a line over the limit is left out", async () => {
  expect(await read({ a: between(Buffer.alloc(66 << 20, "x")) })).toMatchObject({ logs: BOTH, bad: ["a:2"] });
});

test("an item of a gzipped list has its own line", async () => {
  expect((await read({ a: gzipSync(`\n${pretty(RECORDS)}`) })).lines).toEqual([3, 15]);
});

test.each([
  ["session_id", (id, message) => ({ session_id: id, ...message })],
  ["a number", (id, message) => ({ conversationId: Number(id), sessionId: "all", ...message })],
  ["its metadata", (id, message) => ({ ...message, metadata: { thread_id: id } })],
  ["the column beside it", (id, message) => ({ session_id: id, message })],
])("a message's conversation is told by %s", async (_, row) => {
  const rows = [row("0", user("Grüß")), row("1", user("再见")), row("1", said("ok")), row("0", said("ok"))];
  expect(await read({ a: jsonLines(rows) })).toEqual({ logs: BOTH, lines: [1, 2], bad: [] });
});

test("rows that are no message are passed over, wherever they stand", async () => {
  const rows = [{ event: "start" }, user("A"), { level: "info", ms: 3 }, said("B"), { role: "end", content: "bye" }];
  expect(await read({ a: jsonLines(rows) })).toMatchObject({ logs: ["A B"], bad: [] });
});

test("a closing row may follow each answer", () => {
  const end = { role: "end", content: "Submitted" };
  expect(readMessages([user("A"), said("B"), end, user("C"), said("D"), end])).toHaveLength(4);
});

test.each([
  ["may be a call", [user("A"), said("B"), { role: "step", tool: "cancel" }]],
  ["has words that later turns rest on", [user("A"), { role: "critic", content: "No" }, said("B")]],
  ["may be the only answer", [user("A"), { role: "bot", content: "B" }]],
])("an unknown row that %s is refused", (_, rows) => {
  expect(() => readMessages(rows)).toThrow("unknown role");
});

test("Claude Code's progress is no turn, but a sub-agent's call in it counts", async () => {
  const row = (uuid, parentUuid, sessionId, rest) => ({ uuid, parentUuid, sessionId, ...rest });
  const inner = { type: "assistant", message: called("cancel", {})[0] };
  const rows = [
    row("1", null, "s", { type: "user", message: user("A") }),
    row("2", "1", "s", { type: "progress", toolUseID: "t", data: { type: "bash_progress", output: "…" } }),
    row("3", "2", "s", { type: "progress", data: { type: "agent_progress", message: inner } }),
    row("4", "3", "resumed", { type: "assistant", message: said("B") }),
  ];
  expect(await read({ a: jsonLines(rows) })).toMatchObject({ logs: ["A B"], bad: [] });
  expect(readMessages(rows).flatMap(({ calls = [] }) => calls)).toMatchObject([{ tool: "cancel" }]);
});

test.each([
  ["x".repeat(2048), 1],
  [`${"é".repeat(1023)}\ufffd\ufffd`, 1],
  ["x".repeat(2049), 0],
])("a result that ends where Tempo cuts is not replayed (%#)", async (result, refused) => {
  const span = (spanId, attributes) => ({ traceId: "t", spanId, endTimeUnixNano: "1", attributes });
  const spans = [
    span("1", { "gen_ai.operation.name": "invoke_agent", "gen_ai.input.messages": JSON.stringify([user("A")]) }),
    span("2", { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "f", "gen_ai.tool.call.result": result }),
  ];
  const { logs, bad } = await read({ a: { batches: [{ scopeSpans: [{ spans }] }] } });
  expect(bad.filter((problem) => problem.includes("max_attribute_bytes"))).toHaveLength(refused);
  expect(logs).toHaveLength(1 - refused);
});
