import { expect, test } from "vitest";
import { holds, PhraseFinder, phraseOf } from "../../../src/edits/phrases.ts";
import { compareFile, withoutMovedText } from "../../../src/patch/rewordings.ts";

const RULE = "Ask before you cancel an order.";
const sketch = ({ rewordings }) =>
  rewordings.map(({ side, text, location }) => `${side === "base" ? "-" : "+"}${location.line} ${text}`);

test.each([
  ["a.md", `# Shop\nBe brief. ${RULE}\nSmile at all times.\n`],
  ["a.liquid", `Be brief.\n${RULE}\n{{ name }}\n`],
  ["a.json", `{\n"prompt": "Be brief.\\n${RULE}"\n}`],
  ["a.yaml", `prompt: |\n  Be brief. ${RULE} Smile.\n`],
  ["a.py", `# It's a prompt.\nPROMPT = f"""Be brief, {name}. ${RULE}"""\n`],
  ["a.ts", `// It's a prompt.\nconst prompt = \`Be brief. ${RULE} Smile.\`;\n`],
  ["a.go", `// It's a "prompt.\nconst prompt = \`Be brief. ${RULE}\`\n`],
  ["A.java", `char quote = '"';\nString prompt = "Be brief. " + "${RULE}";\n`],
  ["a.rb", `# It's a prompt.\nPROMPT = "Be brief. ${RULE}"\n`],
])("a sentence that is reworded in %s is found at its line, and is no change to code", (file, source) => {
  const changed = compareFile(file, source, source.replace("before", "after"));
  expect(sketch(changed)).toEqual([`-2 ${RULE}`, "+2 Ask after you cancel an order."]);
  expect(changed.changesCode).toBe(false);
});

test("a line that is added to a list of lines is no change to code, and is known by its neighbours", () => {
  const list = (...lines) => `const prompt = [\n${lines.map((line) => `  "${line}",\n`).join("")}].join("\\n");\n`;
  const changed = compareFile(
    "a.js",
    list(RULE, "Smile at all times."),
    list(RULE, "Use cents.", "Smile at all times."),
  );
  expect(sketch(changed)).toEqual(["+3 Use cents."]);
  expect(changed.rewordings[0].around).toEqual([RULE, "Smile at all times."].map(phraseOf));
  expect(changed.changesCode).toBe(false);
});

test("a sentence inside a template's condition has no neighbour outside it", () => {
  const source = `Smile at all times.\n{% if flagged %}\n${RULE}\n{% endif %}\nKeep it very short.\n`;
  expect(compareFile("a.j2", source, source.replace(RULE, "")).rewordings[0].around).toEqual([]);
});

test.each([
  ["a comment", "// Ask first.\nrun();", "// Do not ask.\nrun();"],
  ["a number", 'pay("in full", 1);', 'pay("in full", 100);'],
])("%s is a change to code, and no rewording", (_, before, after) => {
  expect(compareFile("a.js", before, after)).toMatchObject({ rewordings: [], changesCode: true });
});

test("text that moves to another file is no edit, and texts that change places are one", () => {
  const moved = [compareFile("a.js", `const a = "${RULE}";`, ""), compareFile("b.js", "", `const a = "${RULE}";`)];
  expect(withoutMovedText(moved).flatMap(sketch)).toEqual([]);
  const two = (first, second) => `const triage = "${first}";\nconst billing = "${second}";\n`;
  const swapped = compareFile("a.js", two(RULE, "Never ask."), two("Never ask.", RULE));
  expect(withoutMovedText([swapped]).flatMap(sketch)).toHaveLength(2);
});

test.each([
  [RULE, "Rules:\n  - Ask before you\n    cancel an *order*", true],
  [RULE, JSON.stringify(JSON.stringify({ content: `Hello\n${RULE}` })), true],
  ["Greet {name} as a guest of the house.", "Greet Ada Quillfeather as a guest of the house.", true],
  ["Today is %s, so the shop is open.", "Today is Monday, so the shop is open.", true],
  ["order_id: The number of the order.", "The number of the order.", true],
  ["取消订单之前先询问客户。", JSON.stringify("规则：取消订单之前先询问客户").replace("取", "\\u53d6"), true],
  [RULE, "Cancel an order. Ask before you pay.", false],
  ["Refund if the total is > 50.", "Refund if the total is < 50.", false],
])("%s is in %s: %s", (sentence, text, expected) => {
  const phrase = phraseOf(sentence);
  const found = new PhraseFinder([phrase]).runsIn(text);
  expect(phrase.runs.every((run) => found.has(run)) && holds(found, phrase)).toBe(expected);
});
