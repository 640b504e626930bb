import { expect, test } from "vitest";
import { annotationsOf } from "../../../src/action/annotations.js";
import { reportOf } from "../../support/fake-job.js";
import { project } from "../../support/project.js";

const causes = ["system"];
const EDIT = { name: "system", part: "system", before: "", after: "", location: { file: "prompt.md", line: 4 } };
const LOSS = {
  id: "loss:suite",
  kind: "suite",
  causes,
  cases: 9,
  size: 0.1,
  interval: [],
  pairs: 9,
  worse: 9,
  better: 0,
};

async function onEdit(plays, ofCases, more) {
  const report = await reportOf(plays, { edits: [EDIT], ...more });
  const cases = report.cases.map((result) => ({ ...result, causes, ...ofCases }));
  return annotationsOf({ ...report, cases }, project().dir).filter(({ path }) => path === "prompt.md");
}

test("a guilty line names the cases that it breaks", async () => {
  expect(await onEdit({ a: "f", b: "f", c: "p" })).toEqual([
    {
      path: "prompt.md",
      line: 4,
      level: "failure",
      title: "This edit breaks 2 cases",
      message: "The new system prompt is the cause of: a; b.",
    },
  ]);
});

test("it is marked for a loss that only holdout cases show", async () => {
  expect(await onEdit({ a: "p" }, { holdout: true }, { losses: [LOSS] })).toMatchObject([
    { level: "failure", title: "This edit makes cases pass less often", message: expect.stringContaining("the suite") },
  ]);
});

test("it is only a warning once its break is accepted", async () => {
  expect(await onEdit({ a: "f" }, { accepted: true })).toMatchObject([{ level: "warning" }]);
});

test("it never names a holdout case", async () => {
  expect(await onEdit({ a: "f" }, { holdout: true })).toEqual([]);
});
