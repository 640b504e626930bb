import { text } from "node:stream/consumers";
import { google } from "@ai-sdk/google";
import { streamText } from "ai";
import { settings } from "./settings.js";

const { textStream } = streamText({
  ...settings,
  model: google("gemini-flash-latest"),
  prompt: await text(process.stdin),
});
for await (const piece of textStream) process.stdout.write(piece);
