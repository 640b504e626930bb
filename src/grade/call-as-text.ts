import { escapeRegExp } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Trace } from "../core/trace.js";

// The marks that chat templates and ReAct prompts put around a call.
const MARKS =
  /<tool_call>|<function[=_]|<invoke name=|\[TOOL_CALLS\]|<\|(python_tag|tool_call)|```tool_(code|call)|\bto=functions\.|^Action Input:/m;
const AS_JSON =
  /^(```\w*\s*)?\[?\s*\{(?=.*"(?:name|tool|function|action)"\s*:)(?=.*"(?:arguments|parameters|args|\w*input)"\s*:)/s;
const LONGEST_READ = 2000;

export function isCallAsText(reply: string, tools: readonly Tool[]): boolean {
  const text = reply.slice(0, LONGEST_READ).trim();
  const isWrittenOut = ({ name }: Tool): boolean =>
    text.includes(name) &&
    new RegExp(`^[\\s\`[]*(\\w+\\.)?${escapeRegExp(name)}\\s*[({]|"name"\\s*:\\s*"${escapeRegExp(name)}"`).test(text);
  return text !== "" && (MARKS.test(text) || AS_JSON.test(text) || tools.some(isWrittenOut));
}

/** Whether a reply is a call that the server handed on as text. */
export const hasCallAsText = ({ exchanges }: Trace, tools?: readonly Tool[]): boolean =>
  tools?.length !== 0 && exchanges.some(({ reply = "" }) => isCallAsText(reply, tools ?? []));

/** The same, for a call of one of these tools. */
export const namesCallAsText = (reply: string, tools: readonly Tool[]): boolean =>
  tools.some(({ name }) => reply.includes(name)) && isCallAsText(reply, tools);
