// An agent may put a template around the user's words. A log holds the filled one, which must not be wrapped again.

import type { Definition } from "../core/agent.js";
import type { Scene } from "../core/scene.js";
import { GREETING, handedIn } from "../core/scene.js";
import type { Message } from "../core/trace.js";
import { textOfItem } from "../wire/common.js";
import { wireFor } from "../wire/index.js";
import { historyOf, isUsers } from "../wire/request.js";

/** The words next to the user's. Those further off may have been filled in otherwise. */
const NEAR = 24;

export interface Wrapper {
  before: string;
  after: string;
}

/** From what the agent sends for a bare greeting. */
export function wrapperIn(greeted: Definition | undefined): Wrapper | undefined {
  if (!greeted?.frame) return undefined;
  const words = handedIn(GREETING);
  const said = historyOf(wireFor(greeted.provider), greeted.frame).filter(isUsers).map(textOfItem);
  const text = said.findLast((one) => one.includes(words)) ?? words;
  const at = text.lastIndexOf(words);
  const wrapper = { before: text.slice(0, at).trim(), after: text.slice(at + words.length).trim() };
  return wrapper.before || wrapper.after ? wrapper : undefined;
}

function wordsInside(text: string, { before, after }: Wrapper): string | undefined {
  const left = before.slice(-NEAR);
  const start = text.indexOf(left);
  const end = after ? text.lastIndexOf(after.slice(0, NEAR)) : text.length;
  return start >= 0 && end > start + left.length ? text.slice(start + left.length, end).trim() : undefined;
}

/** The agent is handed the last message that it had wrapped, which may be the first of many. */
export function withoutWrapper(logged: Message[], wrapper: Wrapper | undefined): Pick<Scene, "opening" | "promptAt"> {
  const inside = logged.map(({ role, text }) => (wrapper && role === "user" ? wordsInside(text, wrapper) : undefined));
  const last = inside.findLastIndex((words) => words !== undefined);
  if (last < 0) return { opening: logged };
  const opening = logged.map((message, at) => ({ ...message, text: inside[at] ?? message.text }));
  return { opening, promptAt: last };
}
