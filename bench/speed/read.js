// The least that it takes to read a log: each line, parsed.
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";

for await (const line of createInterface(createReadStream("traffic.jsonl"))) JSON.parse(line);
