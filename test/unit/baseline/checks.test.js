import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CheckoutSigns } from "../../../src/baseline/checks.js";
import { project } from "../../support/project.js";
import { changesOf, treesOf } from "../../support/trees.js";

/** `headRead` and `baseRead` are the files of the change's tree that each side's process has read. */
function checksOf({ before = {}, after = {}, headRead = [], baseRead = [], code = [], traces = [], sent = [] }) {
  const trees = treesOf(before, after);
  const paths = (names) => names.map(trees.head.path);
  const head = {
    suite: { files: { code: paths(code), traces: paths(traces) } },
    watch: { filesRead: { read: paths(headRead) } },
  };
  const watch = { filesRead: { read: paths(baseRead) }, requests: new Set(sent) };
  return { ...trees, watch, checks: new CheckoutSigns(trees.checkout, changesOf(before, after), head, watch) };
}
const unprepared = (words) =>
  words && expect.objectContaining({ reason: "unprepared", detail: expect.stringContaining(words) });

describe("a file of the change that the baseline reads", () => {
  test.each([
    ["is edited", "t.json", "old", true],
    ["is new", "t.json", undefined, true],
    ["is built code", "built.js", "old", true],
    ["is the same in both", "t.json", "new", false],
    ["is the machine's own", "built.json", "old", false],
    ["is an installed package", "node_modules/a/t.js", "old", false],
  ])("and that %s", (_, path, old, isBorrowed) => {
    const { checks } = checksOf({ before: old && { [path]: old }, after: { [path]: "new" }, baseRead: ["gone", path] });
    expect(checks.borrowedFile([])).toEqual(isBorrowed ? unprepared(`reads the change's ${path},`) : undefined);
  });

  test("counts where its suite names it, and not where it is the checkout's or nobody's", () => {
    const { checks, base, head } = checksOf({ before: { "t.json": "old" }, after: { "t.json": "new" } });
    const others = [base.path("t.json"), project({ "t.json": "" }).path("t.json")];
    expect(checks.borrowedFile(others)).toBeUndefined();
    expect(checks.borrowedFile([...others, head.path("t.json")])).toEqual(unprepared("t.json"));
  });

  test("counts where the checkout's is only a link to it", () => {
    const { checks, base, head } = checksOf({ after: { "t.json": "new" } });
    symlinkSync(head.path("t.json"), base.path("t.json"));
    expect(checks.borrowedFile([base.path("t.json")])).toEqual(unprepared("t.json"));
  });
});

describe("text in the baseline's request", () => {
  const TEXT = "Always refund first";
  const added = (text, path = "a.js") => ({ after: { [path]: text } });

  test.each([
    ["that the change added", added(`const a = " ${TEXT} ";`), "a.js"],
    ["that the change added between placeholders", added(`\`{a}${TEXT}\\nnot sent {b}\``), "a.js"],
    ["that the change added in other case and marks", added("ALWAYS, refund: first!"), "a.js"],
    ["that the change added below an old line", { before: { "a.js": "old" }, ...added(`old\n${TEXT}`) }, "a.js"],
    ["that the change added to prose, where nothing is seen to be read", added(TEXT, "a.md"), "a.md"],
    ["that the change added to prose that it reads", { ...added(TEXT, "a.md"), headRead: ["a.md"] }, "a.md"],
    ["that the change added to code that it is not seen to read", { ...added(TEXT), headRead: ["b.js"] }, "a.js"],
    ["that a README quotes", { ...added(TEXT, "a.md"), headRead: ["b.js"] }, undefined],
    [
      "that was moved from another file",
      { before: { "b.js": TEXT.toLowerCase() }, ...added(`" ${TEXT} "`) },
      undefined,
    ],
    ["that was only wrapped anew", { before: { "a.js": "Always\nrefund first" }, ...added(TEXT) }, undefined],
    ["of two words", added("Always refund"), undefined],
    ["of few letters", { ...added("if it is"), sent: ["if it is"] }, undefined],
    ["that only starts the same", added("Always refund fir"), undefined],
    ["that is not the change's", added("Never refund first"), undefined],
  ])("%s", async (_, given, path) => {
    const { checks } = checksOf({ sent: ["Be kind", `${TEXT}.`], ...given });
    expect(await checks.addedText()).toEqual(unprepared(path && `added to ${path},`));
  });

  test("is searched again only when there is a new request", async () => {
    const { checks, watch } = checksOf(added(TEXT));
    expect(checks.addedText()).toBeUndefined();
    watch.requests.add("Be kind");
    const first = checks.addedText();
    expect([await first, checks.addedText() === first]).toEqual([undefined, true]);
    watch.requests.add(TEXT);
    expect(await checks.addedText()).toEqual(unprepared("a.js"));
  });
});

describe("a baseline that fails", () => {
  const BUILT = { after: { "built.js": "", "new.js": "" } };

  test.each([
    ["an ignored file that the change reads", { headRead: ["gone", "new.js", "built.js"] }, true],
    ["an ignored file that the suite names as code", { code: ["built.js"] }, true],
    ["an ignored file that the suite names as traces", { traces: ["built.js"] }, true],
    ["a file that the change adds", { headRead: ["new.js"] }, false],
    ["an ignored file that it reads from the change", { headRead: ["built.js"], baseRead: ["built.js"] }, false],
    ["nothing, having built its own", { headRead: ["built.js"], before: { "built.js": "" } }, false],
  ])("and lacks %s", (_, given, isDoubted) => {
    const { checks } = checksOf({ ...BUILT, ...given });
    expect(checks.doubt()).toEqual(isDoubted ? unprepared("has no built.js, which git ignores") : undefined);
  });

  test("is doubted where git could not get all of it", () => {
    const { checks, checkout } = checksOf({});
    checkout.lacking.push("model.bin");
    expect(checks.doubt()).toEqual(unprepared("could not get its model.bin"));
  });

  test("is told what it lacks only if it printed an error", () => {
    const { checks } = checksOf({ ...BUILT, code: ["built.js"] });
    const crash = { reason: "crash", stderr: "Not found" };
    expect(checks.explained(crash)).toEqual({ ...crash, remedy: expect.stringContaining("no built.js") });
    expect(checks.explained({ reason: "outage" })).toEqual({ reason: "outage" });
    expect(checksOf({}).checks.explained(crash)).toEqual(crash);
  });
});
