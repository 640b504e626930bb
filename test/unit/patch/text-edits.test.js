import { expect, test } from "vitest";
import { withTexts } from "../../../src/edits/placing/requests.js";
import { successorOf } from "../../../src/patch/model-swap.js";
import { compareFile } from "../../../src/patch/rewordings.js";
import { textEditsIn } from "../../../src/patch/text-edits.js";

const ASK = "Ask before you cancel an order.";
const promptWith = (rule) => `You run a shop for Ada.\n${rule}\nBe brief with everyone.`;
const sentAfter = (...files) =>
  withTexts(promptWith(ASK), textEditsIn(files.map((versions) => compareFile(...versions))).edits);

test.each([
  ["a.py", (rule) => `P = (f"You run a shop for {user.name}.\\n"\n  "${rule}\\n"\n  "Be brief with everyone.")`],
  ["a.ts", (rule) => `const p = \`You run a shop for \${name}.\n${rule}\nBe brief with everyone.\`;`],
  ["a.go", (rule) => `var p = \`You run a shop for %s.\n${rule}\nBe brief with everyone.\``],
  ["A.java", (rule) => `String p = """\n    You run a shop for %s.\n    ${rule}\n    Be brief with everyone.""";`],
  ["A.cs", (rule) => `var p = $@"You run a shop for {name}.\n${rule}\nBe brief with everyone.";`],
  ["a.rs", (rule) => `const P: &str = r#"You run a shop for {}.\n${rule}\nBe brief with everyone."#;`],
  ["a.rb", (rule) => `P = <<~TEXT\n  You run a shop for #{name}.\n  ${rule}\n  Be brief with everyone.\nTEXT\n`],
  ["a.yaml", (rule) => `p: |\n  You run a shop for {{ name }}.\n  ${rule}\n  Be brief with everyone.\n`],
  ["SKILL.md", (rule) => `---\nname: shop\n---\nYou run a shop for $name.\n${rule}\nBe brief with everyone.\n`],
])("an edit is read from %s", (file, sourceWith) => {
  expect(sentAfter([file, sourceWith(ASK), sourceWith("Cancel at once.")])).toBe(promptWith("Cancel at once."));
});

const inCode = (text) => `PROMPT = """${text}"""\nsend(PROMPT)\n`;
const SPLIT = (rule) => `RULE = "${rule}"\nsend(f"""${promptWith("{RULE}")}""")\n`;

test.each([
  [
    "goes to a file of its own",
    ASK,
    ["a.py", inCode(promptWith(ASK)), 'send(read("p.md"))'],
    ["p.md", "", promptWith(ASK)],
  ],
  [
    "goes there and is edited",
    "Hurry.",
    ["a.py", inCode(promptWith(ASK)), "send(read())"],
    ["p.md", "", promptWith("Hurry.")],
  ],
  ["is split", ASK, ["a.py", inCode(promptWith(ASK)), SPLIT(ASK)]],
  ["has a rule turned round in a new constant", "Hurry.", ["a.py", inCode(promptWith(ASK)), SPLIT("Hurry.")]],
  [
    "has a new constant added to it",
    `${ASK} Hurry.`,
    ["a.go", `p := \`${promptWith(ASK)}\``, `const more = " Hurry."\np := \`${promptWith(`${ASK}\` + more + \``)}\``],
  ],
  ["is joined", ASK, ["a.py", SPLIT(ASK), inCode(promptWith(ASK))]],
  [
    "is split and reworded",
    "Ask before you void an order.",
    ["a.py", inCode(promptWith(ASK)), SPLIT("Ask before you void an order.")],
  ],
])("a prompt that %s loses nothing", (_, rule, ...files) => {
  expect(sentAfter(...files)).toBe(promptWith(rule));
});

const agents = (first, second) =>
  `a = Agent("Answers questions", model="${first}")\n\n\nb = Agent("Books the flights", model="${second}")\n`;
const SWAP = [{ file: "a.py", before: agents("gpt-5", "gpt-5"), after: agents("gpt-5", "gpt-5-nano") }];

test.each([
  ["the agent that it is written beside", "gpt-5", ["Books the flights"], SWAP, "gpt-5-nano"],
  ["no other agent", "gpt-5", ["Answers questions"], SWAP, undefined],
  ["a name that answered with a date", "gpt-5-2025-08-07", [], SWAP, "gpt-5-nano"],
  ["no model with a longer name", "gpt-5-mini", [], SWAP, undefined],
  ["a name behind a gateway's prefix", "m1", [], [{ file: ".env", before: "M=openai/m1", after: "M=openai/m2" }], "m2"],
  ["nothing if it is in a comment", "m1", [], [{ file: "a.go", before: "// was m1", after: "// was m2" }], undefined],
])("a swap of the model holds for %s", (_, logged, marks, files, successor) => {
  expect(successorOf(logged, marks, files)).toBe(successor);
});
