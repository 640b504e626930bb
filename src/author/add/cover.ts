// Groups runs by the path that they took, and picks the groups that cover most.
import { type Case, expectationsOf, type Ignored, isIgnored, isOutline, promptOf } from "../../core/case.js";
import { cached, sum } from "../../core/collections.js";
import { digest } from "../../core/json.js";
import { wordsOf } from "../../core/similarity.js";
import { isSteady } from "../write/agreed.js";
import type { LoggedRun } from "./runs.js";

const MOST_PARAPHRASES = 3;
// Prompts that share more of their words than this differ only in an id or a name.
const ALIKE = 0.7;
// What a new step between known tools is worth, against 1 for each new tool.
const NEW_STEP = 0.5;
const SOUND = 1e6;

/** One run, by its place among all. Its content is read again only if it is chosen. */
interface Example {
  index: number;
  userTurns: number;
  words?: string;
  /** A digest of its prompts, and how often those led to this path. */
  said: string;
  runs: number;
  /** One of its calls failed, or had arguments that are not JSON. */
  wentWrong: boolean;
}

export interface SamePath {
  path: string[];
  runs: number;
  /** Several only if each has one user turn. */
  examples: Example[];
}

/** Calls of one turn have no order. */
export const pathOf = ({ exchanges }: LoggedRun): string[] =>
  exchanges.flatMap(({ calls }) =>
    calls.toSorted((a, b) => a.turn - b.turn || a.tool.localeCompare(b.tool, "en")).map(({ tool }) => tool),
  );

function pathExpectedBy({ expect, followUps }: Case): string[] | undefined {
  const slots = [expect, ...followUps.map((turn) => turn.expect)].map((part) => part.slots);
  if (slots.includes(undefined)) return undefined;
  const inOrder = slots.flatMap((own = []) =>
    own.toSorted((a, b) => a.stage - b.stage || String(a.tools).localeCompare(String(b.tools), "en")),
  );
  return inOrder.filter(({ optional }) => !optional).map(({ tools }) => String(tools[0]));
}

function areAlike(a = "", b = ""): boolean {
  const ours = new Set(a.split(" "));
  const theirs = new Set(b.split(" "));
  return [...ours].filter((word) => theirs.has(word)).length > ALIKE * Math.max(ours.size, theirs.size);
}

/** The best example went well, has its prompt, and is short. */
const costOf = ({ words, userTurns, wentWrong }: Example): number =>
  userTurns + (wentWrong ? 1e6 : 0) + (words === undefined ? 1e9 : 0);

function withExample(examples: Example[], example: Example): Example[] {
  const [first] = examples;
  if (!first || costOf(example) < costOf(first)) return [example];
  const same = examples.find(({ said }) => said === example.said);
  if (same) same.runs++;
  const isParaphrase =
    !same &&
    costOf(example) === 1 &&
    examples.length < MOST_PARAPHRASES &&
    !examples.some(({ words }) => areAlike(words, example.words));
  return isParaphrase ? [...examples, example] : examples;
}

/** What a path adds to a cover: its tools, and its steps from one to the next. */
const stepsOf = (path: readonly string[]): string[] =>
  ["", ...path].map((tool, index) => `${tool}\n${path[index] ?? ""}`);

export class LoggedPaths {
  #groups = new Map<string, SamePath>();
  #timesSaid = new Map<string, number>();
  #known: Set<string>;
  #prompts: Set<string>;
  #tools: Set<string>;

  constructor(
    cases: readonly Case[],
    private readonly ignored?: Ignored,
  ) {
    const written = cases.filter((testCase) => !isOutline(testCase));
    this.#known = new Set(written.flatMap((testCase) => pathExpectedBy(testCase)?.join("\n") ?? []));
    this.#prompts = new Set(written.flatMap(({ openings }) => openings.map(promptOf)));
    this.#tools = new Set(
      written.flatMap(expectationsOf).flatMap(({ slots = [] }) => slots.flatMap(({ tools }) => tools)),
    );
  }

  expects(tool: string): boolean {
    return this.#tools.has(tool);
  }

  /** False for a run that the suite already covers. */
  add(conversation: LoggedRun, index: number): boolean {
    const { prompts, exchanges } = conversation;
    const said = prompts.length > 0 ? digest(prompts) : String(index);
    this.#timesSaid.set(said, (this.#timesSaid.get(said) ?? 0) + 1);
    const path = pathOf(conversation).filter((tool) => !isIgnored({ ignored: this.ignored }, { tool }));
    const [prompt] = prompts;
    const key = path.join("\n");
    if (this.#known.has(key) || (prompts.length === 1 && this.#prompts.has(String(prompt)))) return false;
    const group = cached(this.#groups, key, (): SamePath => ({ path, runs: 0, examples: [] }));
    const words = prompt === undefined ? undefined : wordsOf(prompt.slice(0, 400).replace(/\S*\d\S*/g, "")).join(" ");
    const wentWrong = exchanges.some(({ calls }) =>
      calls.some(({ status, malformed }) => status === "failed" || malformed !== undefined),
    );
    group.runs++;
    group.examples = withExample(group.examples, { index, userTurns: prompts.length, words, said, runs: 1, wentWrong });
    return true;
  }

  /** Whether a case made of it would hold: it went well, and its prompts nearly always took its path. */
  isSound({ said, runs, wentWrong }: Example): boolean {
    return !wentWrong && isSteady(runs, this.#timesSaid.get(said) ?? 0);
  }

  /** A path that makes a sound case comes before any that does not. Then new tools count, then new steps between tools, then how often a path was taken, then how short it is. */
  pick(limit: number): { chosen: SamePath[]; rest: SamePath[] } {
    const tools = new Set(this.#tools);
    const steps = new Set([...this.#known].flatMap((key) => stepsOf(key ? key.split("\n") : [])));
    const rest = new Set([...this.#groups.values()].sort((a, b) => b.runs - a.runs || a.path.length - b.path.length));
    const chosen: SamePath[] = [];
    const worthOf = ({ path, examples }: SamePath): number => {
      const newTools = path.filter((tool, index) => !tools.has(tool) && path.indexOf(tool) === index).length;
      const worth = newTools || (stepsOf(path).every((step) => steps.has(step)) ? 0 : NEW_STEP);
      return worth + (examples.some((example) => this.isSound(example)) ? SOUND : 0);
    };
    while (chosen.length < limit) {
      let group: SamePath | undefined;
      let most = -1;
      for (const candidate of rest) {
        const worth = worthOf(candidate);
        if (worth > most) [group, most] = [candidate, worth];
      }
      if (!group) break;
      rest.delete(group);
      chosen.push(group);
      for (const tool of group.path) tools.add(tool);
      for (const step of stepsOf(group.path)) steps.add(step);
    }
    return { chosen, rest: [...rest] };
  }
}

export const runsIn = (groups: readonly SamePath[]): number => sum(groups.map(({ runs }) => runs));
