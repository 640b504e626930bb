import { asksModel, type Case, forbids, promptOf, type Slot } from "../core/case.js";
import { groupBy } from "../core/collections.js";
import { isObject, type Json, own, toJson } from "../core/json.js";
import { measureTools } from "../core/tool.js";
import { isMatcher, matches } from "../grade/match.js";
import { ERROR, type Remark } from "./types.js";

// Cases with one prompt are compared in pairs.
const MOST_COMPARED = 50;

const required = ({ expect }: Case): Slot[] => (expect.slots ?? []).filter((slot) => !slot.optional);
const anyOf = (tools: readonly string[]): string => tools.join(" or ");

/** The tools that can come first. Undefined if any can, and empty if there is to be no call. */
function openers({ expect: { first, slots, order, anyOf: branches } }: Case): string[] | undefined {
  if (first || branches || !slots || order === "set" || order === "subsequence") return first;
  const stage = order === "any" ? undefined : slots.find((slot) => !slot.optional)?.stage;
  return slots.filter((slot) => stage === undefined || slot.stage <= stage).flatMap(({ tools }) => tools);
}

/** The argument at which no value could satisfy both. Two matchers are given the benefit of the doubt. */
function clashIn(a: Json | undefined, b: Json | undefined, path: string): string | undefined {
  if (a === undefined || b === undefined) return undefined;
  if (isObject(a) && isObject(b) && !isMatcher(a) && !isMatcher(b))
    return Object.keys(a)
      .map((key) => clashIn(own(a, key), own(b, key), path ? `${path}.${key}` : key))
      .find(Boolean);
  const [plain, other] = typeof a === "object" ? [b, a] : [a, b];
  return typeof plain === "object" || matches(other, plain) ? undefined : path;
}

function conflictBetween(a: Case, b: Case): string | undefined {
  const ours = openers(a);
  const theirs = openers(b);
  const [slot] = required(a);
  const [other] = required(b);
  if (
    ours &&
    theirs &&
    (slot || a.expect.first) &&
    !ours.some((tool) => theirs.includes(tool)) &&
    (other || b.expect.first || theirs.length === 0)
  )
    return `one expects ${anyOf(ours)} first, and the other ${theirs.length > 0 ? anyOf(theirs) : "no call"}`;
  const isOneCall =
    ours?.length === 1 &&
    theirs?.length === 1 &&
    [slot, other].every((item) => item?.tools[0] === ours[0] && item?.match !== "schema");
  const argument = isOneCall && clashIn(slot?.args, other?.args, "");
  if (argument) return `they expect different values of ${argument} in ${ours[0]}`;
  // After the first move, other mocks may rightly lead to other calls.
  const certain =
    toJson([...a.mocks]) === toJson([...b.mocks]) && b.turns === undefined
      ? required(a).map(({ tools }) => tools)
      : [ours ?? []];
  const forbidden = certain.find((tools) => tools.length > 0 && tools.every((tool) => forbids(b.expect, tool)));
  return slot && forbidden ? `one expects ${anyOf(forbidden)}, and the other forbids it` : undefined;
}

/** Cases that ask the same of the same agent, and cannot both pass. */
export function contradictions(cases: readonly Case[]): Remark[] {
  const asked = cases
    .filter(asksModel)
    .flatMap((testCase) => testCase.openings.filter(promptOf).map((opening) => ({ testCase, opening })));
  const groups = groupBy(asked, ({ testCase: { tools, without }, opening }) =>
    toJson([
      opening.map((message) => ({ ...message, text: message.text.trim() })),
      tools && measureTools(tools).digest,
      without,
    ]),
  );
  return [...groups.values()].flatMap((group) =>
    group.slice(0, MOST_COMPARED).flatMap(({ testCase: b }, index) =>
      group.slice(0, index).flatMap(({ testCase: a }): Remark[] => {
        const conflict = a !== b && (conflictBetween(a, b) ?? conflictBetween(b, a));
        const message = `cases "${a.id}" and "${b.id}" have the same prompt and cannot both pass: ${conflict}.`;
        return conflict ? [{ rule: "contradictory", weight: ERROR - 1, where: b.where, message }] : [];
      }),
    ),
  );
}
