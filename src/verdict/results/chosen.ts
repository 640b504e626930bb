// What is shown of each decision that a run chose.

import type { Move } from "../../core/move.js";
import { clip } from "../../core/text.js";
import type { Message } from "../../core/trace.js";
import type { ChosenDecision, Outline, Words } from "../../core/traffic-report.js";
import { givenIn } from "../../core/transcript.js";
import { movesOf } from "../rules/difference/compared.js";
import type { Fate } from "../rules/difference/screen.js";
import type { ProvedMove } from "../rules/difference/suspect.js";
import { isFragile } from "./fragile.js";

const SHOWN_MESSAGES = 8;
const LONGEST_PROMPT = 200;

export const outlineOf = (move: Move): Outline =>
  move.map(({ args, ...act }) => ({ ...act, arguments: Object.keys(args) }));

/** Each call is followed by its own result, in whatever order those came. */
function withResults(message: Message, following: readonly Message[]): Words["said"] {
  if (message.role !== "assistant") return message.role === "tool" ? [] : givenIn(message);
  const end = following.findIndex(({ role }) => role !== "tool");
  const results = following.slice(0, end < 0 ? undefined : end);
  return [
    ...givenIn({ ...message, calls: [] }),
    ...message.calls.flatMap((call, index) => {
      const result =
        results.find((other) => other.role === "tool" && call.id && other.id === call.id) ?? results[index];
      return [...givenIn({ ...message, text: "", calls: [call] }), ...(result ? givenIn(result) : [])];
    }),
  ];
}

/** The end of a conversation, which starts at no result, and always has the user's last words. */
export function endOf(opening: readonly Message[]): Pick<Words, "said" | "omitted"> {
  const from = Math.max(
    0,
    opening.findLastIndex(({ role }, at) => role !== "tool" && at <= opening.length - SHOWN_MESSAGES),
  );
  const lastOfUser = opening.findLastIndex(({ role }) => role === "user");
  const shown = opening.filter((_, at) => at >= from || at === lastOfUser);
  return {
    said: shown.flatMap((message, at) => withResults(message, shown.slice(at + 1))),
    omitted: opening.length - shown.length || undefined,
  };
}

export function chosenIn(fates: readonly Fate[], moves: readonly ProvedMove[]): ChosenDecision[] {
  const moved = new Set(moves.flatMap(({ members }) => members.map(({ probe }) => probe)));
  const shifted = new Set(moves.flatMap(({ harm }) => harm.seats.map(({ probe }) => probe)));
  return fates.map(({ kind, probe }) => {
    const { id, location, turn, agent, opening, isPrivate } = probe.decision;
    const ofCompared = moved.has(probe) ? "moved" : !shifted.has(probe) && isFragile(probe) ? "fragile" : "alike";
    const [base, head] = [probe.base, probe.head]
      .map((trials) => movesOf(trials)[0])
      .map((move) => move && outlineOf(move));
    const prompt = clip(opening.findLast(({ role }) => role === "user")?.text ?? "", LONGEST_PROMPT);
    return {
      id,
      location,
      turn,
      agent,
      status: kind === "alike" || kind === "suspect" ? ofCompared : kind,
      base,
      head,
      [isPrivate ? "privatePrompt" : "prompt"]: prompt,
    };
  });
}
