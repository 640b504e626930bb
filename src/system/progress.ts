import type { Progress } from "../core/options.js";
import type { Env } from "../core/secrets.js";
import { count } from "../core/text.js";

export interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

const BAR = 24;

/** A bar that redraws itself on a terminal; elsewhere a plain line for each quarter of the cases. */
export function progressOn(
  { stderr, env }: { stderr: Stream; env: Env },
  noun = "case",
): {
  update(progress: Progress): void;
  clear(): void;
} {
  const isLive = stderr.isTTY === true && !env.CI && env.TERM !== "dumb";
  let drawnAt = 0;
  let quarter = 0;
  return {
    update({ done, total, modelCalls }) {
      const text = (): string => `${done}/${count(total, noun)} · ${count(modelCalls, "model call")}`;
      if (!isLive) {
        if (Math.floor((4 * done) / total) <= quarter || total === 0) return;
        quarter = Math.floor((4 * done) / total);
        stderr.write(`${text()}\n`);
      } else if (done === total || Date.now() - drawnAt > 80) {
        drawnAt = Date.now();
        const filled = Math.round((BAR * done) / Math.max(1, total));
        stderr.write(
          `\r\x1b[K${`${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${text()}`.slice(0, (stderr.columns || 80) - 1)}`,
        );
      }
    },
    clear: () => void stderr.write(isLive ? "\r\x1b[K" : "\n"),
  };
}
