// Where some tokens of a source's text stand in a text that was sent.

import type { Range } from "./stretches.js";
import type { Token } from "./tokens.js";

/** A place in the sent text, in tokens. */
export interface Match extends Range {
  /** How many tokens agree, in it and on either side of it. */
  agreement: number;
  /** What stands for each of its holes. */
  filled: (Range & { key: string })[];
}

/** The stretches of fixed tokens, each with the holes before it. */
function segmentsOf(tokens: readonly Token[]): { holes: Token[]; fixed: Token[] }[] {
  const segments: ReturnType<typeof segmentsOf> = [{ holes: [], fixed: [] }];
  for (const token of tokens) {
    if (token.isHole && segments.at(-1)?.fixed.length) segments.push({ holes: [], fixed: [] });
    segments.at(-1)?.[token.isHole ? "holes" : "fixed"].push(token);
  }
  return segments;
}

function indexOf(sought: readonly Token[], sent: readonly Token[], from: number): number {
  for (let at = from; at + sought.length <= sent.length; at++)
    if (sought.every(({ key }, step) => sent[at + step]?.key === key)) return at;
  return -1;
}

function agreeing(source: readonly Token[], sent: readonly Token[], at: number, sentAt: number, step: number): number {
  let length = 0;
  while (source[at + length * step] && source[at + length * step]?.key === sent[sentAt + length * step]?.key) length++;
  return length;
}

/** The place that agrees the furthest. A hole at either end of the range has no known extent, so that has none. */
export function bestMatch(source: readonly Token[], { from, to }: Range, sent: readonly Token[]): Match | undefined {
  const core = source.slice(from, to);
  const [first, ...rest] = segmentsOf(core);
  if (!first || core.length === 0 || core[0]?.isHole || core.at(-1)?.isHole) return undefined;
  const fixed = core.filter(({ isHole }) => !isHole).length;

  function matchAt(start: number): Match | undefined {
    const filled: Match["filled"] = [];
    let end = start + (first?.fixed.length ?? 0);
    for (const segment of rest) {
      const at = indexOf(segment.fixed, sent, end);
      if (at < 0) return undefined;
      // Holes side by side cannot be told apart, so the first is given all.
      filled.push(...segment.holes.map(({ key }, nth) => ({ key, from: nth === 0 ? end : at, to: at })));
      end = at + segment.fixed.length;
    }
    const around = agreeing(source, sent, from - 1, start - 1, -1) + agreeing(source, sent, to, end, 1);
    return { from: start, to: end, filled, agreement: fixed + around };
  }

  let best: Match | undefined;
  for (let at = indexOf(first.fixed, sent, 0); at >= 0; at = indexOf(first.fixed, sent, at + 1)) {
    const match = matchAt(at);
    if (!match) break;
    const isTighter = best?.agreement === match.agreement && best.to === match.to;
    if (!best || match.agreement > best.agreement || isTighter) best = match;
  }
  return best;
}
