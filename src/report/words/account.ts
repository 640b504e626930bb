// What each edit does, in a line.

import type { AccountedEdit, Effects, Gain, Tryout, Tryouts } from "../../core/account.js";
import { hasEffect } from "../../core/account.js";
import type { Break } from "../../core/break.js";
import { groupBy } from "../../core/collections.js";
import type { Report } from "../../core/report.js";
import { movesIn } from "../../core/status.js";
import { clip, count, firstFew } from "../../core/text.js";
import type { Wording } from "../card.js";
import { baseName, locationText, outOf } from "../view.js";
import { shiftText } from "./consumption.js";
import { groupText } from "./losses.js";
import { alikeMoves, moveTitle } from "./move.js";
import { agentsText, listed } from "./traffic.js";

const MOST_NAMED = 3;
const LONGEST_QUOTE = 70;

/** `detail` belongs under its line. */
export interface AccountLine {
  text: string;
  detail?: string;
  /** It is of an edit with nothing to tell. */
  isIdle?: boolean;
}

const quoted = (words: string, { text }: Wording, length = LONGEST_QUOTE): string =>
  `“${text(clip(words.replace(/^[-*]\s+/, "").replace(/\s+/g, " "), length))}”`;

const firstLineOf = (text: string): string => text.split("\n")[0]?.replace(/^\S+: /, "") ?? "";

function subjectOf({ part, tool = "", keys = [], before, after, location }: AccountedEdit, wording: Wording): string {
  const { name, text } = wording;
  const isShort = before.length + after.length < 600 && Boolean(before || after);
  const words = !before
    ? `adds ${quoted(after, wording)}`
    : !after
      ? `drops ${quoted(before, wording)}`
      : `now says ${quoted(after, wording)}`;
  const ofText = (what: string): string => (isShort ? `${what} ${words}` : `${what} is edited`);
  const where = keys.length > 0 ? ` for ${listed(keys, name)}` : "";
  const isRenamed = firstLineOf(before) !== firstLineOf(after);
  const subjects: Record<AccountedEdit["part"], string> = {
    model: isRenamed ? `The model ${name(firstLineOf(before))} → ${name(firstLineOf(after))}` : "The model changes",
    params: `The model's parameters change${where}`,
    system: ofText("The prompt"),
    text: ofText("The text"),
    toolOrder: "The tools are in another order",
    added: `The new tool ${name(tool)}`,
    removed: `The tool ${name(tool)} is removed`,
    description: ofText(`The description of ${name(tool)}`),
    schema: ofText(`The schema of ${name(tool)}`) + where,
    result: `The result of ${name(tool)} changes`,
  };
  return subjects[part] + (location ? ` (${text(clip(locationText(location), 150))})` : "");
}

const sentText = ({ sent: { decisions, cases } }: AccountedEdit): string =>
  [decisions > 0 && count(decisions, "decision"), cases > 0 && count(cases, "case")].filter(Boolean).join(" and ");

function effectTexts({ moves, broken, mended }: Effects, report: Report, wording: Wording): string[] {
  const { name } = wording;
  const named = (ids: string[]): string =>
    firstFew(
      ids.map((id) => name(clip(id, 100))),
      MOST_NAMED,
    );
  const found = alikeMoves(movesIn(report).filter(({ id }) => moves.includes(id)));
  const losses = report.losses.filter(({ id }) => broken.includes(id));
  const cases = broken.filter((id) => !losses.some((loss) => loss.id === id));
  const ofMoves = found.map((move) => {
    const title = agentsText(move, name) + moveTitle(move, name).replace(/^\w/, (letter) => letter.toLowerCase());
    const where = move.model ? ` on ${name(move.model)}` : "";
    const outcome = move.accepted ? " (accepted)" : move.blocks ? " (blocks)" : "";
    return `${title}, in ${move.decisions.length} of ${move.among}${where}${outcome}`;
  });
  const more = ofMoves.length - MOST_NAMED;
  const byKind: Record<Break["kind"], string[]> = {
    move: [...ofMoves.slice(0, MOST_NAMED), ...(more > 0 ? [count(more, "more move")] : [])],
    loss: losses.map((loss) => `a loss over ${groupText(loss, name)}`),
    case: cases.length > 0 ? [`breaks ${named(cases)}`] : [],
  };
  // A case that is rewritten to fit an edit breaks as main has it, and passes as the change has it.
  const gained = mended.filter((id) => !broken.includes(id));
  return [...Object.values(byKind).flat(), ...(gained.length > 0 ? [`mends ${named(gained)}`] : [])];
}

function pickedText(picked: readonly string[], { name }: Wording): string {
  if (picked.length === 0) return "never picked";
  const others = [...groupBy(picked, String)].sort((a, b) => b[1].length - a[1].length);
  const texts = others.map(([tool, { length }]) => `${tool ? name(clip(tool, 80)) : "no call"} (${length})`);
  return `picked in ${picked.length}, in place of ${firstFew(texts, MOST_NAMED)}`;
}

function behaviourText({ kind, act, argument = "" }: NonNullable<Tryouts["behaviour"]>, { name }: Wording): string {
  const tool = listed([act], name);
  if (kind === "args") return `gives ${tool} another ${listed([argument], name)}`;
  return { into: `calls ${tool}`, "out-of": `does not call ${tool}`, count: `calls ${tool} more or less often` }[kind];
}

function tryoutsText({ requests, behaviour }: Tryouts, wording: Wording): string | undefined {
  if (requests.length === 0) return "The model wrote no usable request for it, so write a case where it should act.";
  const played = requests.filter(({ seen }) => seen);
  if (played.length === 0) return undefined;
  if (!behaviour)
    return `On ${count(played.length, "model-written request")} it changed no call either. The wording of replies is not compared.`;
  const tally = (own: Tryout[], side: "base" | "head"): string =>
    `${own.filter(({ seen }) => seen?.[side].shows).length} of ${own.length}`;
  const where = (applies: boolean, title: string): string[] => {
    const own = played.filter((tryout) => tryout.applies === applies);
    return own.length > 0 ? [`${title}: ${tally(own, "base")} → ${tally(own, "head")}`] : [];
  };
  const stray = played.find(({ applies, seen }) => !applies && seen?.head.shows && !seen.base.shows);
  const counts = [...where(true, "Where it should apply"), ...where(false, "Where it should not")].join(". ");
  const example = stray ? `, such as ${quoted(stray.text, wording, 140)}` : "";
  return `On model-written requests, the agent ${behaviourText(behaviour, wording)}. ${counts}${example}.`;
}

function editLine(edit: AccountedEdit, report: Report, wording: Wording): AccountLine {
  const { picked, costUsd, tryouts } = edit;
  // That a new tool is picked already tells of the moves into it that do not block.
  const toldMoves = movesIn(report).filter((move) => picked && !move.blocks && move.tool === edit.tool);
  const moves = edit.moves.filter((id) => !toldMoves.some((move) => move.id === id));
  const effects = [
    ...(picked ? [pickedText(picked, wording)] : []),
    ...effectTexts({ ...edit, moves }, report, wording),
  ];
  const detail = tryouts && tryoutsText(tryouts, wording);
  const isInDoubt = report.account && hasEffect(report.account.untraced);
  const nothing = isInDoubt ? "nothing was traced to it" : `changed nothing ${detail ? "there" : "that we saw"}`;
  const cost = shiftText(costUsd, "for 1,000 turns", (usd) => `$${(1000 * usd).toFixed(2)}`).map(
    (text) => ` Cost: ${text}.`,
  );
  return {
    text: `${subjectOf(edit, wording)}, sent in ${sentText(edit)}: ${effects.join("; ") || nothing}.${cost.join("")}`,
    detail,
  };
}

function gainLine({ id, isMended, base, head }: Gain, baseText: string, { name }: Wording): AccountLine {
  const own = name(clip(id, 100));
  if (isMended) return { text: `${own} fails on ${baseText}, ${outOf(base)}, and passes now, ${outOf(head)}.` };
  if (base.passed === base.trials)
    return { text: `${own}: ${baseText} passes this already, so it does not show your change.` };
  return { text: `${own} passes ${outOf(base)} on ${baseText} and ${outOf(head)} now, which may be chance.` };
}

/** What says the most comes first. */
export function accountLines(report: Report, wording: Wording): AccountLine[] {
  if (!report.account) return [];
  const { edits, leftOut, untraced, gains } = report.account;
  const base = wording.text(clip(baseName(report), 80));
  const isTelling = (edit: AccountedEdit): boolean =>
    hasEffect(edit) || edit.picked !== undefined || edit.part === "model" || Boolean(edit.tryouts?.requests.length);
  const linesOf = (some: AccountedEdit[]): AccountLine[] => some.map((edit) => editLine(edit, report, wording));
  const stray = effectTexts(untraced, report, wording);
  return [
    ...linesOf(edits.filter(isTelling)),
    ...(stray.length > 0 ? [{ text: `Not traced to one edit: ${stray.join("; ")}.` }] : []),
    ...gains.toSorted((a, b) => Number(b.isNew) - Number(a.isNew)).map((gain) => gainLine(gain, base, wording)),
    ...linesOf(edits.filter((edit) => !isTelling(edit))).map((line) => ({ ...line, isIdle: !hasEffect(untraced) })),
    ...(leftOut > 0 ? [{ text: `${count(leftOut, "more edit")} did not fit in the report.` }] : []),
  ];
}

export const hasTryouts = ({ account }: Report): boolean =>
  account?.edits.some(({ tryouts }) => tryouts?.requests.some(({ seen }) => seen)) === true;

export const hasTellingTryouts = ({ account }: Report): boolean =>
  account?.edits.some(({ tryouts }) => tryouts?.requests.some(({ seen }) => seen?.head.shows && !seen.base.shows)) ===
  true;
