// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the texts are source code
import { describe, expect, test } from "vitest";
import { textChanges } from "../../../src/edits/text-changes.js";
import { findLiteral } from "../../../src/patch/find-literal.js";
import { rewriteLiteral } from "../../../src/patch/rewrite-literal.js";
import { rewriteData } from "../../../src/system/files/rewrite-data.js";

function takenBack(file, source, before, after) {
  const [change] = textChanges(before, after);
  const site = findLiteral([{ file, text: source, rank: 0 }], after, change);
  return site && rewriteLiteral(source, site);
}

describe("a change is taken back inside", () => {
  const [before, after] = ['Be brief. Say "it\'s" \\ {ok}: #1 `now`.', "Be brief. Say nothing at all, ever."];
  test.each([
    ["a.json", `{"a": "${after}"}`, String.raw`{"a": "Be brief. Say \"it's\" \\ {ok}: #1 ${"`now`"}."}`],
    ["a.yaml", `a: '${after}' # why\n`, "a: 'Be brief. Say \"it''s\" \\ {ok}: #1 `now`.' # why\n"],
    ["a.yaml", `a: ${after} # why\n`, `a: ${JSON.stringify(before)} # why\n`],
    ["a.yaml", `a: |-\n  ${after}\nb: 1\n`, `a: |-\n  ${before}\nb: 1\n`],
    ["a.yaml", "a: >-\n  Be brief. Say nothing\n  at all, ever.\n", `a: >-\n  ${before}\n`],
    ["a.py", `x = '${after}'  # it's\n`, "x = 'Be brief. Say \"it\\'s\" \\\\ {ok}: #1 `now`.'  # it's\n"],
    ["a.py", `x = f"""${after}"""\n`, 'x = f"""Be brief. Say "it\'s" \\\\ {{ok}}: #1 `now`."""\n'],
    [
      "a.ts",
      `const x = \`${after}\`; // it's\n`,
      "const x = `Be brief. Say \"it's\" \\\\ {ok}: #1 \\`now\\`.`; // it's\n",
    ],
    ["SKILL.md", `---\ndescription: ${after}\n---\nBody\n`, `---\ndescription: ${JSON.stringify(before)}\n---\nBody\n`],
  ])("%s: %s", (file, source, wanted) => expect(takenBack(file, source, before, after)).toBe(wanted));

  const lines = ["You are the assistant of a shop.", "Look the order up first.", "Keep every answer short."];
  const forms = {
    "a YAML block": ["a.yaml", (all) => `a:\n  b: |-\n${all.map((line) => `    ${line}\n`).join("")}`],
    "an indented docstring": ["a.py", (all) => `def f():\n    """${all.join("\n    ")}"""\n`],
    "adjacent Python literals": ["a.py", (all) => `x = (\n    "${all.join('\\n"\n    "')}"\n)\n`],
    "literals joined by +": ["a.js", (all) => `const r = /"/;\nx =\n  "${all.join('\\n" +\n  "')}";\n`],
  };
  describe.each(Object.entries(forms))("%s", (_, [file, write]) => {
    test("for an added line", () =>
      expect(takenBack(file, write(lines), lines.toSpliced(1, 1).join("\n"), lines.join("\n"))).toBe(
        write(lines.toSpliced(1, 1)),
      ));
    test("for a reworded line", () => {
      const old = lines.with(1, "Refund the order first.");
      expect(takenBack(file, write(lines), old.join("\n"), lines.join("\n"))).toBe(write(old));
    });
  });

  test("an argument's entry that a docstring wraps", () => {
    const write = (word) =>
      `def f(a):\n    """Args:\n        a: The number of the order, as the\n            ${word} gave it.\n    """\n`;
    const sent = (word) => `The number of the order, as the ${word} gave it.`;
    expect(takenBack("a.py", write("courier"), sent("customer"), sent("courier"))).toBe(write("customer"));
  });

  test("a list of lines that the code joins", () => {
    const write = (all) => `x = [\n${all.map((line) => `  "${line}",\n`).join("")}].join("\\n");\n`;
    const old = lines.toSpliced(1, 1);
    expect(takenBack("a.ts", write(lines), old.join("\n"), lines.join("\n"))).toBe(write(old));
  });
});

test.each([
  ["words that are filled in", "a.py", 'x = f"Always answer in {language}, whatever is asked."'],
  ["a comment", "a.ts", "// Always answer in French, whatever is asked."],
  [
    "two places that are alike",
    "a.ts",
    'f("Always answer in French, whatever is asked."); g("Always answer in French, whatever is asked.")',
  ],
  ["a raw string that cannot hold the old text", "a.py", "x = r'Always answer in French, whatever is asked.'"],
  ["a language that is not known", "a.swift", 'var x = "Always answer in French, whatever is asked."'],
])("nothing is offered for %s", (_, file, source) => {
  const asked = (language) => `Always answer in ${language}, whatever is asked.`;
  expect(takenBack(file, source, asked("the user's language"), asked("French"))).toBeUndefined();
});

describe("data is rewritten with its layout", () => {
  test.each([
    ["a: 1 # one\nb: [x, y]\n", { a: 2, b: ["x", "y"] }, "a: 2 # one\nb: [x, y]\n"],
    ["a: [x, y] # list\n", { a: ["w", "y", "1"] }, 'a: [w, y, "1"] # list\n'],
    ["a: [x, y, z]\n", { a: ["z"] }, "a: [z]\n"],
    ["a: [x, y, z]\n", { a: ["x"] }, "a: [x]\n"],
    ["a:\n- x # first\n- y # second\n", { a: ["w", "x", "z, too"] }, 'a:\n- w\n- x # first\n- "z, too" # second\n'],
    ["a:\n- x\nb: 1\n", { a: [], b: 1 }, "a: []\nb: 1\n"],
    ["- a: 1\n  b: 2 # two\n  c: 3\n", [{ b: 2, d: { e: "x\ny" } }], '- b: 2 # two\n  d: {"e": "x\\ny"}\n'],
    ["a: 12345678901234567890\nb: 1\n", { a: 12345678901234567891n, b: 1 }, "a: 12345678901234567891\nb: 1\n"],
    ["a: &a [x]\nb: *a\n", { a: ["x"], b: ["y"] }, "a: &a [x]\nb: [y]\n"],
    ["a: &a [x]\nb: *a\n", { a: ["y"], b: ["x"] }, undefined],
  ])("%j", (source, value, wanted) => expect(rewriteData("a.yaml", source, [{ path: [], value }])).toBe(wanted));

  test("in JSON", () => {
    const rewritten = rewriteData("a.json", '{\n  "a": [\n    "x"\n  ]\n}\n', [
      { path: ["a"], value: ["x", { b: [1, 2] }] },
    ]);
    expect(rewritten).toBe('{\n  "a": [\n    "x",\n    {"b": [1, 2]}\n  ]\n}\n');
  });
});

test.each([
  ["in a list", "Follow these rules.\n  - Ask first.\n  - Be brief and kind.", "\n  - Ask first.", 2],
  ["at a list's end", "Follow these rules.\n- Ask first.\n\nBe brief and kind.", "\n- Ask first.", 2],
  ["that is a paragraph", "Follow these rules.\n\nAsk first.\n\nBe brief and kind.", "\n\nAsk first.", 3],
])("a dropped line %s is placed where it stood", (_, before, dropped, line) => {
  const after = before.replace(dropped, "");
  const { offset } = findLiteral([{ file: "a.md", text: after, rank: 0 }], after, textChanges(before, after)[0]);
  expect(after.slice(0, offset).split("\n")).toHaveLength(line);
});
