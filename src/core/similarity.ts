import { cached, sum } from "./collections.js";
import type { Tool } from "./tool.js";

const FILLER = new Set(
  "a an and any are as at be by for from if in is it its of on or that the this to tool use when with you your".split(
    " ",
  ),
);
// Verbs that tell a model the same thing.
const SYNONYMS: Record<string, string> = {
  fetch: "get",
  retrieve: "get",
  read: "get",
  lookup: "get",
  find: "search",
  remove: "delete",
  edit: "update",
  modify: "update",
  add: "create",
};

export function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words
    .filter((word) => !FILLER.has(word))
    .map((word) =>
      Object.hasOwn(SYNONYMS, word) ? (SYNONYMS[word] ?? word) : word.replace(/ies$/, "y").replace(/(?<=..[^s])s$/, ""),
    );
}

/** How alike two descriptions are, from 0 to 1. A word counts for less the more of the tools use it. */
export function likenessAmong(tools: readonly Tool[]): (a: Tool, b: Tool) => number {
  const uses = new Map<string, number>();
  for (const tool of tools)
    for (const word of new Set(wordsOf(tool.description ?? ""))) uses.set(word, (uses.get(word) ?? 0) + 1);
  const vectors = new Map<Tool, Map<string, number>>();
  const vectorOf = (tool: Tool): Map<string, number> =>
    cached(vectors, tool, () => {
      const weights = new Map(
        wordsOf(tool.description ?? "").map((word) => [
          word,
          Math.log(1 + (tools.length + 10) / (uses.get(word) ?? 1)),
        ]),
      );
      const length = Math.hypot(...weights.values());
      return new Map([...weights].map(([word, weight]) => [word, weight / length]));
    });
  return (a, b) => sum([...vectorOf(a)].map(([word, weight]) => weight * (vectorOf(b).get(word) ?? 0)));
}

/** Every pair of tools, the most alike first. */
export function pairsByLikeness(tools: readonly Tool[]): { a: Tool; b: Tool; likeness: number }[] {
  const likeness = likenessAmong(tools);
  return tools
    .flatMap((a, index) => tools.slice(index + 1).map((b) => ({ a, b, likeness: likeness(a, b) })))
    .sort((x, y) => y.likeness - x.likeness);
}
