// All that the page knows. It is worded here, by the code that words the comment; the browser only filters and draws.

/** What a case does to the check. */
export type Bearing = "blocks" | "undecided" | "accepted" | "clear";
export type Tone = "bad" | "doubt" | "good" | "plain";

/** A sentence with commands in it. */
export type Spans = (string | { code: string })[];

export interface ShownWords {
  kind: "system" | "user" | "assistant" | "given-call" | "given-result";
  text: string;
  /** Which of the case's user turns it is, where the case has several. */
  turn?: number;
}

export interface ShownCall {
  kind: "call";
  step: number;
  tool: string;
  args?: string;
  /** It was made in the same turn as the step before. */
  isParallel?: boolean;
  answer?: { kind: "result" | "error" | "none"; text: string };
}

export type Entry = ShownWords | ShownCall;

export interface FindingData {
  dimension: string;
  message: string;
  steps?: number[];
  userTurn?: number;
}

export interface PathData {
  /** Not known in an older report. */
  trials?: number;
  passed?: boolean;
  findings: FindingData[];
  entries: Entry[];
  /** Why a part of the conversation is missing. */
  gap?: string;
}

export interface SideData {
  trials: number;
  passed: number;
  paths: PathData[];
  /** Why there are no paths, or not all. */
  gap?: string;
}

/** A list, since a page may hold 300,000 of them. `run` is a position in the page's `runs`. */
export type RunData = [passed: number, trials: number, run: number, inputsChanged?: 1];

/** What a case's history shows. */
export interface Course {
  kind: "sliding" | "risen" | "long flaky";
  text: string;
  /** The position in its history of the first run after the fall or the rise. */
  at?: number;
}

export interface CaseData {
  id: string;
  bearing: Bearing;
  /** It blocks only as a part of a loss. */
  isOfLoss?: boolean;
  status: string;
  tone: Tone;
  change?: string;
  labels: string[];
  failed: string[];
  tags: string[];
  prompt: string;
  paraphrases?: { prompt: string; trials: number; passed: number }[];
  findings: FindingData[];
  /** They are about the change's first path. */
  hints: string[];
  notes: string[];
  reason?: string;
  evidence: string;
  passRate?: string;
  course?: Course;
  /** What its recorded trials say that they took. */
  cost?: string;
  location?: string;
  command: string;
  expected?: string[];
  head: SideData;
  base?: SideData;
  history: RunData[];
  /** The tools that it expects or forbids. */
  guards: string[];
  /** Its wrong first calls. */
  mixUps: [expected: string, called: string][];
}

export interface EditData {
  title: string;
  places: string;
  diff: { sign: "-" | "+" | " "; text: string }[];
  /** Why there is no diff. */
  gap?: string;
}

export type LossData = Record<"size" | "worse" | "better", number> & { interval: number[] };

export interface DecisionData {
  id: string;
  place: string;
  bearing: Bearing;
  status: string;
  dimension?: string;
  /** That of its move. */
  title?: string;
  agent?: string;
  /** The tools that either side calls. */
  tools: string[];
  /** The ids of the edits that it was sent. */
  edits: string[];
  evidence?: string;
  /** The end of the conversation so far. */
  said: ShownWords[];
  base: string[];
  head: string[];
  /** Why there are no words, or not all. */
  gap?: string;
  command?: string;
}

/** A break of several cases or decisions. */
export interface BreakData {
  id: string;
  kind: string;
  title: string;
  /** For a list of what blocks. */
  summary: string;
  bearing: Bearing;
  labels: string[];
  text: string;
  command?: string;
  loss?: LossData;
  decisions: DecisionData[];
}

export interface FixData {
  holds: boolean;
  text: string;
  patch?: string;
}

/** Cases with the same cause. */
export interface ShownGroup {
  title: string;
  isCause: boolean;
  lead?: string;
  edits: EditData[];
  fix?: FixData;
  breaks: BreakData[];
  cases: CaseData[];
}

export interface Notice {
  title: string;
  text: Spans;
  /** The ids of the cases that it is about, each with what is said of it. */
  cases?: { id: string; why?: string }[];
}

export interface MixUp {
  expected: string;
  called: string;
  cases: number;
  /** Each case counts by the share of its trials that went this way. */
  weight: number;
}

export interface MixUps {
  /** `only` is set where the title says the other half of each row. */
  lists: { title: string; only?: "expected" | "called"; rows: MixUp[] }[];
  /** First calls, right ones too, where there are few enough tools to take in as a grid. */
  grid?: { expected: string[]; called: string[]; weights: number[][] };
  gap?: string;
}

export interface ToolData {
  name: string;
  expecting: string[];
  forbidding: string[];
}

export interface Trend {
  /** Positions in the page's `runs`, the oldest first. */
  runs: number[];
  /** A rate is null where the runs do not say which dimension failed. */
  lines: { title: string; rates: (number | null)[] }[];
  gap?: string;
}

/** How many of the compared decisions have each tool, agent or edit. `filter` lists them. */
export interface DecisionCoverage {
  title: string;
  filter: "tool" | "agent" | "edit";
  rows: { value: string; label: string; decisions: number }[];
}

export interface PageData {
  /** What each edit does. */
  account: { text: string; detail?: string }[];
  /** Those that did not move. */
  decisions: DecisionData[];
  coverage: DecisionCoverage[];
  verdict: "pass" | "blocked" | "inconclusive";
  headline: string;
  subline: string;
  baseName: string;
  ruledOut?: string;
  notices: Notice[];
  groups: ShownGroup[];
  next: Notice[];
  others: CaseData[];
  /** Why there is no case to list. */
  noCases?: string;
  /** Rows of cells under a row of titles. */
  dimensions: string[][];
  /** The date and commit of each run. */
  runs: string[];
  trend: Trend;
  /** Set if the suite as a whole is sliding. */
  slide?: string;
  mixUps: MixUps;
  tools: { rows: ToolData[]; gap?: string };
  remarks: string[];
  /** Which cases a part of the page counts, where that is not all of them. */
  scopes: { list?: string; table?: string; tools?: string; figures?: string };
  /** The suite has no case, so the sections about cases would be empty. */
  isTrafficOnly: boolean;
}
