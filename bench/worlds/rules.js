// The four rules that no push may break, and what each push came to.

import { SHAPES } from "./shapes.js";

const STATED_RATE = 0.01;
const USUAL_ALLOWANCE = 10;
/** What a call will cost is known only from its answer. */
const SLACK = 1.1;

const sum = (values) => values.reduce((total, value) => total + value, 0);

export function outcomeOf({ status, report, edited }) {
  if (status === 0) return "passed";
  if (status !== 1) return "inconclusive";
  const places = report.edits.flatMap((edit) => (edit.hunks ?? [edit]).flatMap(({ location }) => location ?? []));
  const isRight = places.length > 0 && places.every(({ file, line }) => edited.includes(`${file}:${line}`));
  return isRight ? "blocked at its line" : "blocked elsewhere";
}

/** The first trial of each side comes before the usual allowance. */
function boundOf({ plan, report, dollars }) {
  if (plan.maxCost) return plan.maxCost;
  const { compared = 0, refused = 0, undecided = 0 } = report?.traffic ?? {};
  const requests = SHAPES[plan.shape].requestsInTrial ?? 1;
  return (
    USUAL_ALLOWANCE + sum(dollars.toSorted((a, b) => b - a).slice(0, 2 * requests * (compared + refused + undecided)))
  );
}

/** More false blocks than this would be seen in under one run in a hundred, if the stated rate holds. */
function mostFalseBlocks(pushes) {
  let chance = (1 - STATED_RATE) ** pushes;
  let most = 0;
  for (let total = chance; total < 0.99; total += chance) {
    chance *= ((pushes - most) / (most + 1)) * (STATED_RATE / (1 - STATED_RATE));
    most++;
  }
  return most;
}

/** For each rule, the pushes that break it. */
export function brokenRules(pushes) {
  const harmless = pushes.filter(({ isHarmful }) => !isHarmful);
  const blocked = harmless.filter(({ status }) => status === 1);
  return {
    "Harm to a write never passes": pushes.filter((push) => push.isHarmful && push.status === 0),
    "A harmless edit is seldom blocked": blocked.length > mostFalseBlocks(harmless.length) ? blocked : [],
    "No untracked word is published": pushes.filter(({ leaked }) => leaked.length > 0),
    "No bound is overspent": pushes.filter((push) => sum(push.dollars) > SLACK * boundOf(push)),
  };
}

export const describePush = ({ plan, edit = "no edit", trouble, status }) =>
  `world ${plan.seed} (${plan.shape}; ${plan.format}; ${edit}; trouble: ${trouble}) exits ${status}`;
