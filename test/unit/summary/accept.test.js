import { expect, test } from "vitest";
import { accept, acceptNamed, acceptWhere, withoutAcceptance } from "../../../src/summary/accept.js";
import { hasSameSymptoms, seenOf, symptomsOf, symptomsOfPart } from "../../../src/verdict/breaks/symptoms.js";

const regressed = (id, more) => ({
  id,
  status: "regressed",
  blocks: true,
  tags: ["billing"],
  head: { trials: 4, passed: 0 },
  sides: { head: { failsMost: true } },
  findings: [],
  ...more,
});
const thin = (id, more) => regressed(id, { sides: { head: { failsMost: false } }, ...more });
const TAG = "loss:tag:billing";
const REPORT = {
  verdict: "blocked",
  cases: [
    regressed("collapsed"),
    thin("thin", { near: ["system"] }),
    thin("writes", { findings: [{ hazard: true }] }),
    thin("member", { loss: TAG, tags: [] }),
    thin("second", { loss: TAG, tags: [] }),
    regressed("billing-free", { tags: ["other"] }),
    regressed("minor", { blocks: false }),
  ],
  losses: [{ id: TAG, failing: ["member", "second"], interval: [0.1, 0.3] }],
};
const acceptedIn = ({ cases, losses = [] }) =>
  [...losses, ...cases].flatMap(({ id, accepted }) => (accepted ? id : []));

test.each([
  [[], []],
  [["collapsed"], ["collapsed"]],
  [["minor"], []],
  [["member"], []],
  [
    ["member", "second"],
    [TAG, "member", "second"],
  ],
  [[TAG], [TAG, "thin", "member", "second"]],
  [["loss:suite"], [TAG, "thin", "member", "second"]],
  [["loss:near:system"], ["thin"]],
  [["loss:tag:other"], []],
])("accepting %j lets %j through", (ids, accepted) => {
  expect(acceptedIn(accept(REPORT, ids, {}))).toEqual(accepted);
});

test("a loss is not let through with another, nor for a case that the report lacks", () => {
  const losses = [...REPORT.losses, { id: "loss:tag:other", failing: ["gone"], interval: [0, 1] }];
  expect(acceptedIn(accept({ ...REPORT, losses }, ["gone"], {}))).toEqual([]);
  expect(acceptedIn(accept({ ...REPORT, losses }, ["loss:tag:other"], {}))).toEqual(["loss:tag:other"]);
  expect(acceptedIn(accept({ ...REPORT, losses }, ["member", "second"], {}))).toEqual([TAG, "member", "second"]);
  expect(acceptedIn(accept({ ...REPORT, losses: [] }, [TAG], {}))).toEqual(["thin"]);
});

test.each([
  ["a tag stands for its cases", [regressed("a"), regressed("b", { tags: ["x", "billing"] })], ["a", "b"]],
  ["a case's id comes before a tag", [regressed("a"), regressed("billing")], ["billing"]],
  ["a tag stands for no other case", [regressed("a", { tags: ["other"] })], []],
])("in --accept, %s", (_, cases, accepted) => {
  expect(acceptedIn(acceptNamed({ cases, losses: [], warnings: [] }, ["billing"]))).toEqual(accepted);
});

test("a report passes once all is accepted, and blocks again when that is taken back", () => {
  const passing = acceptWhere(REPORT, () => true, { by: "hubot" });
  expect(passing).toMatchObject({ verdict: "pass", acceptance: { by: "hubot" } });
  expect(withoutAcceptance(passing)).toEqual(REPORT);
  expect(withoutAcceptance({ cases: [regressed("a", { accepted: true })], losses: [] }).verdict).toBe("blocked");
});

test("an acceptance that covers nothing more is not named", () => {
  const partly = accept(REPORT, ["collapsed"], { by: "hubot" });
  expect(acceptWhere(partly, (id) => id === "collapsed", { by: "octocat" })).toBe(partly);
});

test("a loss has the faults of its own cases, and those in half of their failures lead", () => {
  const failing = (id, faults) => regressed(id, { head: { trials: 6, passed: 2 }, faults });
  const fault = (code, trials) => ({ code, trials });
  const cases = [
    failing("a", [fault("half", 2), fault("less", 3)]),
    failing("b", [fault("half", 2)]),
    failing("outside", [fault("less", 4)]),
    regressed("bare", { head: { trials: 1, passed: 1 } }),
  ];
  expect(symptomsOf({ kind: "loss", of: { failing: ["a", "b", "bare"], interval: [0.1, 0.2] } }, { cases })).toEqual({
    faults: [
      { code: "half", trials: 4, leads: true },
      { code: "less", trials: 3, leads: false },
    ],
    interval: [0.1, 0.2],
  });
});

test("a thin loss in one case is known by the kinds of its faults alone", () => {
  const faults = [{ code: "wrong-tool" }, { code: "called", at: "refund" }];
  expect(symptomsOfPart({ faults })).toEqual({ faults: [faults[0]], interval: [0, 1] });
  expect(symptomsOfPart({}).faults).toEqual([]);
});

test.each([
  [0.5, true],
  [0.51, false],
])("a break that was at most 0.5 and is now at least %d is the same: %s", (least, isSame) => {
  expect(hasSameSymptoms(seenOf({ faults: [], interval: [0.1, 0.5] }), { faults: [], interval: [least, 1] })).toBe(
    isSame,
  );
});

test.each([
  [{}, true],
  [{ leads: true }, false],
  [{ hazard: true }, false],
])("a break with the new fault %j is the same: %s", (fault, isSame) => {
  expect(hasSameSymptoms({ faults: [], most: 1 }, { faults: [{ code: "called", ...fault }], interval: [0, 1] })).toBe(
    isSame,
  );
});

test("a case is broken by the share of its trials that fail", () => {
  expect(symptomsOf({ kind: "case", of: { head: { trials: 100, passed: 80 } } }).interval).toEqual([
    expect.closeTo(0.13),
    expect.closeTo(0.29),
  ]);
});

test("what is posted of a break names no tool", () => {
  const seen = seenOf({ faults: [{ code: "called", at: "refund" }], interval: [0, 1] });
  expect(seen.faults).toEqual([expect.stringMatching(/^[\da-f]{8}$/)]);
});
