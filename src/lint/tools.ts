import { distance } from "fastest-levenshtein";
import { asList, asObject } from "../core/json.js";
import { pairsByLikeness, wordsOf } from "../core/similarity.js";
import { clip, count } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Remark } from "./types.js";

const ALL_CLAIMING =
  /\b(always (use|call) (this|me|it)(?! (tool )?(before|after|when|to|if|instead))|(any|every|all) (kinds? of |types? of )?(user |customer )?(questions?|requests?|tasks?|queries|query)\b(?! (for|in|of|that|with|assigned))|(for|handles?|does|do) (anything|everything)|when in doubt|general.purpose)/i;
const EMPTY_WORDS = new Set(
  "handle process manage do perform stuff thing data various operation helper utility misc information info request action".split(
    " ",
  ),
);
const OPPOSITE_VERBS = new Set(
  "get list search create update delete star unstar assign merge close open cancel book send".split(" "),
);

/** Its description has a word of its own that also names it, or that says what it does. */
function standsApart(tool: Tool, other: Tool): boolean {
  const words = wordsOf(tool.description ?? "");
  const others = wordsOf(`${other.name} ${other.description ?? ""}`);
  return words.some(
    (word, index) =>
      !others.includes(word) && (wordsOf(tool.name).includes(word) || (index === 0 && OPPOSITE_VERBS.has(word))),
  );
}

function confusable(tools: readonly Tool[]): Remark[] {
  const bag = (name: string): string => wordsOf(name).sort().join(" ");
  const pointsTo = (tool: Tool, other: Tool): boolean =>
    new RegExp(`\\b${other.name.replace(/\W/g, "\\$&")}\\b`).test(tool.description ?? "");
  const seen = new Set<Tool>();
  return pairsByLikeness(tools).flatMap(({ a, b, likeness }): Remark[] => {
    if (pointsTo(a, b) || pointsTo(b, a)) return [];
    const first = wordsOf(a.name);
    const second = wordsOf(b.name);
    const differing = [
      ...first.filter((word) => !second.includes(word)),
      ...second.filter((word) => !first.includes(word)),
    ];
    // get_label and delete_label read alike, and no model takes one for the other.
    const differInAction = differing.filter((word) => OPPOSITE_VERBS.has(word)).length >= 2;
    const isSameName =
      bag(a.name) === bag(b.name) || (distance(a.name.toLowerCase(), b.name.toLowerCase()) <= 1 && a.name.length > 4);
    const isSameText = likeness >= (differInAction || (standsApart(a, b) && standsApart(b, a)) ? 0.97 : 0.72);
    if ((!isSameName && !isSameText) || (seen.has(a) && seen.has(b))) return [];
    seen.add(a).add(b);
    const what = [isSameName && "names", isSameText && "descriptions"].filter(Boolean).join(" and ");
    const quotes = isSameText ? ` (“${clip(a.description ?? "", 70)}”, “${clip(b.description ?? "", 70)}”)` : "";
    return [
      {
        rule: "confusable",
        weight: 30 + 45 * likeness + (isSameName ? 20 : 0),
        tool: a.name,
        message: `${a.name} and ${b.name} have nearly the same ${what}${quotes}. Say in each when to use the other.`,
      },
    ];
  });
}

function wording({ name, description = "", parameters }: Tool): Remark[] {
  const remarks: Remark[] = [];
  const said = wordsOf(description).filter((word) => !EMPTY_WORDS.has(word));
  const added = said.filter((word) => !wordsOf(name).includes(word));
  const claim = ALL_CLAIMING.exec(description)?.[0];
  if (claim)
    remarks.push({
      rule: "all-claiming",
      weight: 85,
      tool: name,
      message: `${name} claims too much (“${claim}”), and will draw calls from the other tools.`,
    });
  // A name of three words or more explains itself, even if the description only repeats it.
  else if ((added.length === 0 && wordsOf(name).length < 3) || (said.length < 2 && description.length < 40)) {
    const message = description.trim()
      ? `${name}: “${clip(description, 70)}” says no more than its name. Say when to use it.`
      : `${name} has no description.`;
    remarks.push({ rule: "vague", weight: said.length < 2 ? 78 : 45, tool: name, message });
  }
  const bare = Object.entries(asObject(parameters?.properties))
    .filter(([, schema]) => !["description", "enum", "const", "$ref"].some((key) => asObject(schema)[key]))
    .map(([key]) => key);
  const weight = bare.some((key) => asList(parameters?.required).includes(key)) ? 50 : 25;
  if (bare.length > 0)
    remarks.push({
      rule: "undescribed",
      weight,
      tool: name,
      message: `${name} has ${count(bare.length, "parameter")} with no description: ${clip(bare.join(", "), 100)}.`,
    });
  return remarks;
}

export function wordingRemarks(all: readonly Tool[]): Remark[] {
  const tools = all.filter((tool) => tool.kind !== "builtin");
  return [...confusable(tools), ...tools.flatMap(wording)];
}
