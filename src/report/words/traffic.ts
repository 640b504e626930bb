import { sum } from "../../core/collections.js";
import type { LeftOut, LeftOutReason } from "../../core/decision.js";
import type { Report } from "../../core/report.js";
import { clip, count, firstFew, percent } from "../../core/text.js";
import type { LoggedPlace, Moved, MovedDecision, TrafficResult } from "../../core/traffic-report.js";
import type { Naming } from "./quote.js";

const MOST_NAMED = 8;

export const decisionsIn = (moves: readonly Moved[]): number =>
  new Set(moves.flatMap(({ decisions, model }) => decisions.map(({ id }) => `${id} ${model}`))).size;

export function listed(names: readonly string[], name: Naming): string {
  const shown = [...new Set(names)].map((text) => name(clip(text, 80)));
  return firstFew(shown, MOST_NAMED);
}

/** How far it reaches. */
export function reachText({ decisions, among, share }: Moved): string {
  const conversations = share < 0.01 ? "under 1%" : `about ${percent(share)}`;
  return `${decisions.length} of ${count(among, "such decision")} moved, which stand for ${conversations} of conversations`;
}

export function moveEvidence(decisions: readonly MovedDecision[], baseName: string): string {
  const pairs = sum(decisions.map((decision) => decision.pairs));
  const head = sum(decisions.map(({ made }) => made.head));
  const base = sum(decisions.map(({ made }) => made.base));
  return `In ${count(pairs, "further trial")} on each side, the change did this ${count(head, "time")}, and ${baseName} ${base === 0 ? "never" : count(base, "time")}.`;
}

export const decisionPlace = ({ location, turn }: LoggedPlace): string =>
  `${location.file}:${location.line}, turn ${turn}`;

/** The agents whose decisions they are, as the start of a title. */
export function agentsText({ decisions }: Moved, name: Naming): string {
  const agents = decisions.flatMap(({ agent }) => agent ?? []);
  return agents.length > 0 ? `${listed(agents, name)}: ` : "";
}

const LEFT_OUT: Record<LeftOutReason, (amount: number) => string> = {
  "other-tools": (amount) => `${count(amount, "decision")} that no longer fit the tools`,
  "other-agent": (amount) => `${count(amount, "decision")} of another agent`,
  "sub-agent": (amount) => `${count(amount, "turn")} of a sub-agent`,
  incomplete: (amount) => `${count(amount, "decision")} after a call whose result is not logged`,
  "no-request": (amount) => `${count(amount, "decision")} with no tools in the logged request, or no model`,
  "no-tools": (amount) => `${count(amount, "request")} with no tools whose answer is prose`,
  unreadable: (amount) => `${count(amount, "record")} that could not be read`,
};

export const leftOutText = ({ why, count: amount, first, privateFirst }: LeftOut, mayQuote = true): string =>
  `${LEFT_OUT[why](amount)}, the first at ${clip((mayQuote && privateFirst) || first, 300).replace(/\.$/, "")}`;

/** The grounds of a pass: the edit was sent, the replay is faithful, and this much was compared. */
function groundsText({ repeated, reached, gaps, problem }: TrafficResult, base: string, name: Naming): string {
  if (!repeated) return "";
  const carriedAll = problem === undefined && !gaps.some(({ id }) => /^(edit|cases-only):/.test(id));
  const repeats = `${base} repeated the log in ${repeated.same} of ${repeated.logged}`;
  const ofBase = [
    ...(repeated.logged > 0 ? [repeats] : []),
    ...(reached.length > 0 ? [`made the logged calls of ${listed(reached, name)}`] : []),
  ];
  const grounds = [
    ...(carriedAll ? ["they carried the edit"] : []),
    ...(ofBase.length > 0 ? [ofBase.join(" and ")] : []),
  ];
  return grounds.length > 0 ? `: ${grounds.join(", and ")}` : "";
}

function extentText(traffic: TrafficResult, base: string, name: Naming): string | undefined {
  const { conversations, simulated, decisions, compared, untouched, started } = traffic;
  const made = simulated === 0 ? "" : ` (${simulated === conversations ? "all" : simulated} simulated)`;
  const all = `${count(decisions, "decision")} in ${count(conversations, "conversation")}${made}`;
  const more = untouched > 0 ? ` For ${untouched} more, both sides send the same.` : "";
  if (compared > 0) return `Compared ${compared} of ${all}${groundsText(traffic, base, name)}.${more}`;
  if (untouched > 0) return `Both sides send the same for the ${untouched} chosen of ${all}.`;
  return started > 0
    ? `The traffic has ${all}. A change to this agent will be compared on ${started} of them.`
    : undefined;
}

function uncomparedText({ uncompared, compared }: TrafficResult, name: Naming): string | false {
  if (!uncompared) return false;
  const { freeText, sideRequests, commands } = uncompared;
  const parts = [
    "the wording of replies",
    ...(freeText.length > 0 ? [`the wording of ${listed(freeText, name)}`] : []),
    ...(commands ? ["what scripts do, and the operands and conditions of commands"] : []),
    ...(sideRequests ? ["answers in prose to requests with no tools"] : []),
  ];
  return compared > 0 && `Not compared: ${parts.join("; ")}.`;
}

const VARIED = {
  divider: "To rule out near ties, repeats on both sides had a meaningless divider added.",
  "divider-and-temperature":
    "To rule out near ties, repeats on both sides ran at temperature 1, with a meaningless divider added.",
};

/** A title, and the places. */
export function fragileText({ traffic }: Report, text: Naming): [string, string] | undefined {
  const fragile = traffic?.chosen.filter(({ status }) => status === "fragile") ?? [];
  if (fragile.length === 0) return undefined;
  const places = fragile.map((decision) => text(clip(decisionPlace(decision), 200)));
  const more = places.length > MOST_NAMED ? `; and ${places.length - MOST_NAMED} more` : "";
  return [
    `${count(fragile.length, "decision")} ${fragile.length === 1 ? "changes" : "change"} with any edit at all`,
    `The prompt leaves the model in doubt there, which does not block: ${places.slice(0, MOST_NAMED).join("; ")}${more}.`,
  ];
}

/** How much of the traffic the run speaks for. `text` formats what came from a file. */
export function trafficText(
  { traffic }: Report,
  base: string,
  name: Naming,
  text: Naming = String,
): string | undefined {
  if (!traffic) return undefined;
  const { unseen, leftOut, refused, gaps, models } = traffic;
  const left = [
    ...leftOut.map((item) => text(leftOutText(item))),
    ...(refused > 0 ? [`${count(refused, "decision")} that the model takes on neither side`] : []),
  ];
  const known = gaps.filter(({ isKnown }) => isKnown).map(({ id }) => id);
  const sentences = [
    extentText(traffic, text(base), name),
    ...models.map(({ model, compared }) => `Compared ${compared} on ${name(clip(model, 80))} too.`),
    unseen.length > 0 && `No trial of ${text(base)} called ${listed(unseen, name)}.`,
    traffic.varied && VARIED[traffic.varied],
    uncomparedText(traffic, name),
    left.length > 0 && `Left out: ${left.join("; ")}.`,
    known.length > 0 && `Not tested, as the suite says: ${listed(known, name)}.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

export function trafficProblem({ traffic }: Report): string | undefined {
  const why = traffic?.privateProblem ?? traffic?.problem;
  return why && traffic?.undecided ? `${count(traffic.undecided, "decision")} could not be compared. ${why}` : why;
}

export const HARMLESS_MOVES = "Moves among reads and replies, which do not block";
