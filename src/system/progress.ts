import type { Progress } from "../core/options.js";
import type { Env } from "../core/secrets.js";
import { count } from "../core/text.js";

export interface OutputStream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

const BAR = 24;
const LONGEST_SILENCE_MS = 10_000;

/** A bar that redraws itself on a terminal; elsewhere a plain line for each quarter of the cases and each later phase. */
export function progressOn(
  { stderr, env }: { stderr: OutputStream; env: Env },
  noun = "case",
): {
  update(progress: Progress): void;
  clear(): void;
} {
  const isLive = stderr.isTTY === true && !env.CI && env.TERM !== "dumb";
  let drawnAt = Date.now();
  let said = "0";
  return {
    update({ done, total, decisions, modelCalls, costUsd, phase }) {
      const ofTraffic = decisions === total ? count(total, "decision") : `${total} cases and decisions`;
      const text = (): string =>
        [
          `${done}/${decisions ? ofTraffic : count(total, noun)}`,
          count(modelCalls, "model call"),
          costUsd && `$${costUsd.toFixed(2)}`,
          phase,
        ]
          .filter(Boolean)
          .join(" · ");
      if (!isLive) {
        const news = phase ?? String(Math.floor((4 * done) / total));
        if (total === 0 || (news === said && Date.now() - drawnAt < LONGEST_SILENCE_MS)) return;
        [said, drawnAt] = [news, Date.now()];
        stderr.write(`${text()}\n`);
      } else if (done === 0 || done === total || Date.now() - drawnAt > 80) {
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
