// The start of the comment: what each edit does.

import type { Report } from "../core/report.js";
import { count } from "../core/text.js";
import { id, paragraphs } from "./comment-section.js";
import { folded, prose } from "./escape.js";
import { type AccountLine, accountLines } from "./words/account.js";

const LINES = { few: 3, open: 5, most: 20 };

const bullets = (lines: readonly AccountLine[]): string =>
  lines.map(({ text, detail }) => `- ${text}${detail ? `\n  - ${detail}` : ""}`).join("\n");

export function accountMarkdown(report: Report): string {
  const lines = accountLines(report, { name: id, text: prose });
  const telling = Math.max(1, lines.filter(({ isIdle }) => !isIdle).length);
  const open = lines.length <= LINES.few ? lines.length : Math.min(telling, LINES.open);
  const rest = lines.slice(open, LINES.most);
  const hidden = lines.length > LINES.most && "The full report has them all.";
  return paragraphs(
    bullets(lines.slice(0, open)),
    rest.length > 0 &&
      folded(
        lines.slice(open).every(({ isIdle }) => isIdle)
          ? `${count(lines.length - open, "more edit")}, with no effect that we saw`
          : count(lines.length - open, "more line"),
        paragraphs(bullets(rest), hidden),
      ),
  );
}
