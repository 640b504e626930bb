import { escapeRegExp } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Trace } from "../core/trace.js";

// The marks that chat templates put around a call.
const MARKS =
  /<tool_call>|<function[=_]|<invoke name=|\[TOOL_CALLS\]|<\|(python_tag|tool_call)|```tool_(code|call)|\bto=functions\./;
const AS_JSON =
  /^(```\w*\s*)?\[?\s*\{(?=.*"(?:name|tool|function|action)"\s*:)(?=.*"(?:arguments|parameters|args|\w*input)"\s*:)/s;
const LONGEST_READ = 2000;

/** Whether a reply is a call that the server handed on as text. */
export function hasCallAsText({ exchanges }: Trace, tools: readonly Tool[] = []): boolean {
  return exchanges.some(({ reply = "" }) => {
    const text = reply.slice(0, LONGEST_READ).trim();
    const isWrittenOut = ({ name }: Tool): boolean =>
      text.includes(name) &&
      new RegExp(`^[\\s\`[]*(\\w+\\.)?${escapeRegExp(name)}\\s*[({]|"name"\\s*:\\s*"${escapeRegExp(name)}"`).test(text);
    return text !== "" && (MARKS.test(text) || AS_JSON.test(text) || tools.some(isWrittenOut));
  });
}
