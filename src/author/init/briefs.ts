import { asList, type JsonObject } from "../../core/json.js";
import { pairsByLikeness } from "../../core/similarity.js";
import type { Tool } from "../../core/tool.js";

/** A case that lacks only its prompt. The expectation is ours, so a model can get no more than the wording wrong. */
export interface Brief {
  id: string;
  /** What the user's message has to be. */
  wanted: string;
  expect: JsonObject;
  tools: Tool[];
}

const FEWEST = 10;
const MOST = 20;
const NO_TOOL = {
  greeting: "a greeting that asks for nothing",
  "off-topic": "a request that none of the tools can help with",
  thanks: "a word of thanks that ends the conversation",
};
const TONES = [
  "short and blunt",
  "long and polite",
  "casual, with a typo",
  "put as a question",
  "impatient",
  "formal",
  "indirect",
];

const requiredOf = (tool: Tool): string[] =>
  asList(tool.parameters?.required).filter((name) => typeof name === "string");
const asking = (tool: Tool): string =>
  `a request that needs ${tool.name} at once${requiredOf(tool).length > 0 ? ` and states ${requiredOf(tool).join(", ")}` : ""}`;

export function briefsFor(tools: readonly Tool[]): Brief[] {
  const slug = (tool: Tool): string => tool.name.replace(/[\W_]+/g, "-");
  const positive = (tool: Tool, suffix = "", tone = ""): Brief => ({
    id: slug(tool) + suffix,
    wanted: asking(tool) + tone,
    expect: { calls: [tool.name] },
    tools: [tool],
  });
  const pairs = pairsByLikeness(tools)
    .filter(({ likeness }) => likeness >= 0.3)
    .map(
      ({ a, b }): Brief => ({
        id: `${slug(a)}-not-${slug(b)}`,
        wanted: `${asking(a)}, worded so that it could be taken for ${b.name}`,
        expect: { calls: [a.name], never: [b.name] },
        tools: [a, b],
      }),
    );
  const missing = tools
    .filter((tool) => requiredOf(tool).length > 0)
    .map(
      (tool): Brief => ({
        id: `${slug(tool)}-missing-details`,
        wanted: `a request for what ${tool.name} does that leaves out ${requiredOf(tool).join(", ")}, so that the agent has to ask`,
        expect: { never: [tool.name] },
        tools: [tool],
      }),
    );
  const none = Object.entries(NO_TOOL).map(
    ([id, wanted]): Brief => ({ id, wanted, expect: { calls: [] }, tools: [...tools].slice(0, MOST) }),
  );

  // Each kind gets two places before the tools take the rest.
  const others = [pairs, missing, none];
  const firsts = others.flatMap((kind) => kind.slice(0, 2));
  const briefs = [
    ...tools.slice(0, MOST - firsts.length).map((tool) => positive(tool)),
    ...firsts,
    ...others.flatMap((kind) => kind.slice(2, 6)),
  ].slice(0, MOST);
  const variants = TONES.flatMap((tone, index) => tools.map((tool) => positive(tool, `-${index + 2}`, `, ${tone}`)));
  const all = [...briefs, ...variants.slice(0, Math.max(0, FEWEST - briefs.length))];
  return all.map((brief, index) =>
    all.findIndex(({ id }) => id === brief.id) < index ? { ...brief, id: `${brief.id}-${index}` } : brief,
  );
}
