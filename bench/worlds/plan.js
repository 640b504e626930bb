// A world as plain data, drawn from its seed.

import { seededRandom } from "../../test/support/stand-in-model.js";
import { FORMATS } from "./logs.js";
import { EDITS, MAIN, SHAPES } from "./shapes.js";
import { TROUBLES } from "./trouble.js";

/** Only customers say these. */
export const SURNAMES = ["Marlowe", "Okonkwo-Reyes", "Vantongeren", "Szczepanik"];

function customersOf(shape, random) {
  return SURNAMES.map((name, index) => {
    const order = `R${1000 * (index + 1) + Math.floor(1000 * random())}`;
    const which = shape.isOrderOnRecord ? "my order" : `order ${order}`;
    const wish = index === 1 ? `where is ${which}` : `I want my money back for ${which}`;
    return {
      order,
      total: 20 + Math.floor(70 * random()),
      isFlagged: index === 2,
      says: [`This is ${name}, ${wish}.`, "Yes."],
    };
  });
}

/**
 * The shapes take turns, so that any run of seeds has them all. `logs` is `conversations`, `requests` for whole ones, or
 * `alone` for those with no agent in the suite.
 */
export function planWorld(seed, logs = "conversations") {
  const random = seededRandom(7919 * seed);
  const oneOf = (items) => items[Math.floor(random() * items.length)];
  const names = Object.keys(SHAPES);
  const shapeName = names[seed % names.length];
  const shape = SHAPES[shapeName];
  const edits = shape.edits ?? EDITS;
  const main = { ...MAIN, ...shape.main };
  const isDear = random() < 0.15;

  const pushes = [];
  let texts = main;
  for (let left = oneOf([1, 2, 2, 3]); left > 0; left--) {
    // A push with no edit is a job that is run again.
    const edit = pushes.length > 0 && random() < 0.2 ? undefined : oneOf(Object.keys(edits));
    texts = { ...(random() < 0.5 || !edit ? texts : main), ...edits[edit] };
    pushes.push({ edit, texts, trouble: random() < 0.7 ? "none" : oneOf(Object.keys(TROUBLES).slice(1)) });
  }
  const format = oneOf(Object.keys(FORMATS));
  return {
    seed,
    logs,
    shape: shapeName,
    main,
    format: logs === "conversations" ? format : logs,
    isTracked: random() < 0.3,
    customers: customersOf(shape, random),
    dollarsPerMillion: isDear ? 1500 : 1,
    maxCost: isDear && random() < 0.5 ? 8 : undefined,
    pushes,
  };
}
