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

test.each([
  ["a.j2", (words) => `{# ${words} #}`],
  ["a.hbs", (words) => `{{! ${words} }}`],
  ["a.hbs", (words) => `{{!-- {{name}} ${words} --}}`],
  ["a.tmpl", (words) => `{{- /* ${words} */ -}}`],
])("a template's comment is sent to no model (%#)", (file, comment) => {
  const usual = promptWith(ASK);
  expect(sentAfter([file, usual, promptWith(`${comment("Hurry.")}\n${ASK}`)])).toBe(usual);
  expect(sentAfter([file, usual, promptWith(comment(ASK))])).toBe(promptWith(""));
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

const LIMITED = "You run a shop for Ada.\nRefund up to 100 dollars without a manager.\nBe brief with everyone.";
const limitedBy = (hole) => LIMITED.replace("100", () => hole);
const inScript = (constants, hole) => ["a.ts", `${constants}\nexport const p = () => \`${limitedBy(hole)}\`;`];
const inPython = (constants, hole) => ["a.py", `${constants}\nP = f"""${limitedBy(hole)}"""`];
const inJava = (hole) => ["A.java", `String p = ${JSON.stringify(LIMITED).replace("100", `" + ${hole} + "`)};`];
const filling = (expression) => `$\{${expression}}`;
const USUAL = inScript("const MOST = 100;", filling("MOST"));

test.each([
  ["a number that is raised", USUAL, inScript("const MOST = 500;", filling("MOST")), "500"],
  ["a new number", USUAL, inScript("const MOST = 100;\nconst VIP: number = 0.5; // For now", filling("VIP")), "0.5"],
  ["a number in Python", inPython("MOST = 100", "{MOST}"), inPython("MOST: int = 500", "{MOST}"), "500"],
  ["a number with an underscore", inPython("MOST = 100", "{MOST}"), inPython("MOST = 10_000", "{MOST}"), "10000"],
  ["a number that gets a name", inPython("", "100"), inPython("MOST = 100", "{MOST}"), "100"],
  ["a number that code goes on to change", USUAL, inScript("let MOST = 50;\nMOST += 50;", filling("MOST")), "100"],
  ["a number that is worked out", USUAL, inScript("const MOST = 50 * 2;", filling("MOST")), "100"],
  ["a call in a hole", USUAL, inScript("const MOST = 100;", filling("MOST.toFixed(0)")), "100"],
  ["a text in a hole", USUAL, inScript("const MOST = 100;", filling('MOST.toLocaleString("en")')), "100"],
  ["a call between two texts", inJava("most"), inJava("format(most)"), "100"],
  ["a call with a text between two texts", inJava("most"), inJava('format("%d", most)'), "100"],
])("the prompt is sent as the code would send it after %s", (_, [file, before], [, after], value) => {
  expect(withTexts(LIMITED, textEditsIn([compareFile(file, before, after)]).edits)).toBe(limitedBy(value));
});

const agents = (first, second) =>
  `a = Agent("Answers questions", model="${first}")\n\n\nb = Agent("Books the flights", model="${second}")\n`;
const SWAP = [{ file: "a.py", before: agents("gpt-5", "gpt-5"), after: agents("gpt-5", "gpt-5-nano") }];

const inSettings = (router, worker) => `ROUTER = "${router}"\nWORKER = "${worker}"\n`;
const TRADE = [{ file: "a.py", before: inSettings("m1", "m2"), after: inSettings("m2", "m1") }];
const ONE_MORE = [{ file: "a.json", before: '{ "models": ["m1"] }', after: '{ "models": ["m2", "m1"] }' }];

const inFrontMatter = (model) => `---\nmodel: ${model}\n---\nYou are m1, which books flights.\n`;
const OF_PROMPT = [{ file: "a.md", before: inFrontMatter("m1"), after: inFrontMatter("m2") }];

test.each([
  ["that in a prompt's front matter", "m1", [], OF_PROMPT, "m2"],
  ["none in a prompt's words", "m1", [], [{ file: "a.md", before: "You are m1.", after: "You are m2." }], undefined],
  ["one of two that change places", "m1", [], TRADE, "m2"],
  ["the other of those", "m2", [], TRADE, "m1"],
  ["none in a list that only grows", "m1", [], ONE_MORE, undefined],
  ["the agent that it is written beside", "gpt-5", ["Books the flights"], SWAP, "gpt-5-nano"],
  ["no other agent", "gpt-5", ["Answers questions"], SWAP, undefined],
  ["a name that answered with a date", "gpt-5-2025-08-07", [], SWAP, "gpt-5-nano"],
  ["no model with a longer name", "gpt-5-mini", [], SWAP, undefined],
  ["a name behind a gateway's prefix", "m1", [], [{ file: ".env", before: "M=openai/m1", after: "M=openai/m2" }], "m2"],
  ["nothing if it is in a comment", "m1", [], [{ file: "a.go", before: "// was m1", after: "// was m2" }], undefined],
])("a swap of the model holds for %s", (_, logged, marks, files, successor) => {
  expect(successorOf(logged, { marks }, files)).toBe(successor);
});
