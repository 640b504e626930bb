import { text } from "node:stream/consumers";
import { streamText } from "ai";
import { settings } from "./settings.js";

for await (const piece of streamText({ ...settings, prompt: await text(process.stdin) }).textStream)
  process.stdout.write(piece);
