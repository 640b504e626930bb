import { expect, test } from "vitest";
import { accountLines } from "../../../src/report/words/account.js";

const NOTHING = { moves: [], broken: [], mended: [] };

function toldOf(effects, moves = []) {
  const account = { edits: [], leftOut: 0, gains: [], untraced: { ...NOTHING, ...effects } };
  const [{ text }] = accountLines({ account, losses: [], traffic: { moves } }, { name: String, text: String });
  return text.replace("Not traced to one edit: ", "");
}

test("a case that breaks as main has it is not said to be mended too", () => {
  expect(toldOf({ broken: ["ask"], mended: ["ask", "sues"] })).toBe("breaks ask; mends sues.");
});

test("a move on a further model names that model", () => {
  const decisions = [{ id: "d", base: [], head: [{ tool: "cancel" }] }];
  const move = { id: "own", kind: "into", tool: "cancel", among: 2, share: 1, decisions };
  expect(toldOf({ moves: ["own", "further"] }, [move, { ...move, id: "further", model: "small" }])).toBe(
    "replied → calls cancel, in 1 of 2; replied → calls cancel, in 1 of 2 on small.",
  );
});
