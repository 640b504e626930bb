// Has the agent's own model write requests for an edit that no log or case reaches.

import type { Ask } from "../../author/ask.js";
import type { Tryout } from "../../core/account.js";
import { unique, uniqueBy } from "../../core/collections.js";
import { asList, asText, toJson, tryParseJson } from "../../core/json.js";
import { placeOfPrompt } from "../../core/scene.js";
import { wordsOf } from "../../core/similarity.js";
import { clip } from "../../core/text.js";
import type { Message } from "../../core/trace.js";
import { wordLikeness } from "../../edits/text-changes.js";
import type { Begun, Probe } from "../../verdict/probes/probe.js";
import { writeChatMessage } from "../../wire/openai/chat.js";
import type { EditedLine } from "./lines.js";

const FEWEST_NEW_WORDS = { inNewLine: 2, inOldLine: 4 };
const MOST_EXAMPLES = 4;
const LONGEST_START = 4000;
/** One line alone is more likely a remark or a refusal. */
const FEWEST_REQUESTS = 2;
/** A small model may repeat the rule in place of a message that it applies to. */
const LIKENESS_OF_ECHO = 0.8;

const INSTRUCTIONS = `You write test messages for an AI agent. Each is what a real user would type, complete in itself, with made-up values where it needs any. Never name a tool.
Answer with the messages alone, one to a line.`;

const VOICE = "Write each as the user would say it, in the first person, and do not restate the text.";

const WANTED = {
  applies: "to which the new text applies, so that the agent should act on it",
  misses: "that are close in topic or wording, but to which the new text does not apply",
};

/** A new tool, or a line that says something new. A mended typo does not. */
export function saysSomethingNew({ edit, hunks, before, after }: EditedLine): boolean {
  if (edit.part === "added") return true;
  if (hunks.length === 0 || hunks.some(({ kind }) => kind !== "text")) return false;
  const known = new Set(wordsOf(before));
  const added = unique(wordsOf(after)).filter((word) => !known.has(word));
  const hasOtherNumber = /\d/.test(before) && added.some((word) => /\d/.test(word));
  return hasOtherNumber || added.length >= FEWEST_NEW_WORDS[before ? "inOldLine" : "inNewLine"];
}

/** The conversation before its user's last message. */
export const startOf = ({ scene }: Probe): Message[] => scene.opening.slice(0, Math.max(0, placeOfPrompt(scene)));

/** What is written is kept in the report, so only conversations that may be quoted go into it. */
function examplesAmong(probes: readonly Begun<Probe>[]): { starts: Begun<Probe>[]; prompts: string[] } {
  const open = probes.filter((probe) => !probe.scene.isPrivate && !(probe.kind === "case" && probe.testCase.holdout));
  const short = open.filter((probe) => startOf(probe).length > 0 && toJson(startOf(probe)).length <= LONGEST_START);
  const prompts = open.flatMap(({ scene }) => scene.opening.find(({ role }) => role === "user")?.text ?? []);
  return {
    starts: uniqueBy(short, ({ scene }) => scene.opening[0]?.text).slice(0, MOST_EXAMPLES),
    prompts: unique(prompts).slice(0, MOST_EXAMPLES),
  };
}

function briefOf(
  { edit, before, after, probes }: EditedLine,
  { starts, prompts }: ReturnType<typeof examplesAmong>,
): string {
  const [host] = probes;
  const tools = (host?.head.definition?.tools ?? host?.head.offered ?? []).map(({ name }) => name);
  const conversations = starts.map((probe, index) => {
    const said = startOf(probe).flatMap(({ role, text }) => (text ? `${role}: ${clip(text, 300)}` : []));
    return `[${index + 1}]\n${said.slice(-4).join("\n")}`;
  });
  return [
    `The agent's tools: ${clip(tools.join(", "), 1000)}`,
    prompts.length > 0 && `Its users write things like:\n${prompts.map((text) => clip(text, 200)).join("\n")}`,
    starts.length > 0 &&
      `A message may go on from one of these conversations. Start its line with the number then, as in [1].\n${conversations.join("\n")}`,
    before && `The old text${"tool" in edit ? ` about ${edit.tool}` : ""}: ${clip(before, 1000)}`,
    `The new text${edit.part === "added" ? ", which describes a new tool" : ""}: ${clip(after, 1000)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function linesIn(answer: string): string[] {
  const listed = asList(tryParseJson(answer)).flatMap((item) => asText(item) ?? []);
  return (listed.length > 0 ? listed : answer.split("\n"))
    .map((line) => line.replace(/^\s*(\d+[.)]|[-*•]|message \d+:)\s+/i, "").trim())
    .map((line) => line.replace(/^(\[\d+\]\s*)?(?:user:\s*)?["“]?(.*?)["”]?$/i, "$1$2"))
    .filter((line) => /\p{L}/u.test(line) && !/:$|^```/.test(line));
}

/** Rejects with a NoGrade if the model does not answer. */
export async function writeTryouts(line: EditedLine, each: number, ask: Ask): Promise<Tryout[]> {
  const examples = examplesAmong(line.probes);
  const brief = briefOf(line, examples);
  async function written(applies: boolean): Promise<Tryout[]> {
    const wish = `Write ${each} different messages from a user ${WANTED[applies ? "applies" : "misses"]}.`;
    const answer = await ask(INSTRUCTIONS, `${brief}\n\n${wish} ${VOICE}`);
    const isEcho = (text: string): boolean => wordLikeness(text, line.after) >= LIKENESS_OF_ECHO;
    const texts = unique(linesIn(answer))
      .filter((text) => !isEcho(text))
      .slice(0, each);
    return (texts.length < FEWEST_REQUESTS ? [] : texts).map((whole) => {
      const [, number, text = whole] = /^\[(\d+)\]\s*(.*)/.exec(whole) ?? [];
      const start = examples.starts[Number(number) - 1];
      const after = start && { id: start.scene.id, messages: startOf(start).map(writeChatMessage) };
      return { applies, text: clip(text, 500), after };
    });
  }
  const applying = await written(true);
  return applying.length > 0 ? [...applying, ...(await written(false))] : [];
}
