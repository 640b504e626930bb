// What two requests that the code was seen to send differ in, beyond the edits that were read from the diff.

import type { Definition } from "../../core/agent.js";
import { remembered } from "../../core/collections.js";
import type { Edit, TextEdit } from "../../core/edit.js";
import { digest } from "../../core/json.js";
import { findTool } from "../../core/tool.js";
import { editsBetween } from "../../edits/between.js";
import { placedIn, withTexts } from "../../edits/placing/requests.js";
import { rewriteOf } from "../../edits/placing/stretches.js";
import type { SentByBoth } from "./observe.js";

export interface SeenEdits {
  ofTools: Edit[];
  texts: TextEdit[];
  examples: TextEdit[];
  /** The edits from the diff that the code bears out, or does not touch on. */
  ofDiff: TextEdit[];
}

function textEditsBetween(before = "", after = ""): TextEdit[] {
  const edit: TextEdit = { part: "text", id: digest([before, after]).slice(0, 12), before, after };
  return rewriteOf(edit).stretches.length > 0 ? [edit] : [];
}

const differences = (base: Definition, head: Definition): Pick<SeenEdits, "ofTools" | "texts"> => ({
  ofTools: editsBetween(base, head).filter((edit) => "tool" in edit || edit.part === "toolOrder"),
  texts: textEditsBetween(base.system, head.system),
});

/** Where the edits that were `read` do not give a text that the change sends, that text counts in their place. */
export const seenEditsBeyond = remembered((read: TextEdit[]) =>
  remembered(({ base, head }: SentByBoth): SeenEdits => {
    const beyond = differences(withTexts(base, read), head);
    const examples = textEditsBetween(base.examples, head.examples).map((edit) => ({ ...edit, isOfExamples: true }));
    const unexplained = [
      beyond.texts.length > 0 && base.system,
      examples.length > 0 && base.examples,
      ...beyond.ofTools.map((edit) => edit.part === "description" && findTool(base.tools, edit.tool)?.description),
    ];
    const misread = placedIn(unexplained, read);
    const ofDiff = read.filter((edit) => !misread.includes(edit));
    return { ...differences(withTexts(base, ofDiff), head), examples, ofDiff };
  }),
);
