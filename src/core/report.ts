import type { Account } from "./account.js";
import type { AgentSpec, Definition, JudgeSpec } from "./agent.js";
import type { Effort } from "./effort.js";
import type { Location } from "./errors.js";
import type { GroupKind } from "./group.js";
import type { Json } from "./json.js";
import type { Content, Name, Sentence, Written } from "./origin.js";
import type { EditPart, Explained, Lead, Score, StoredLedger } from "./report-parts.js";
import type { Tape } from "./tape.js";
import type { Tool } from "./tool.js";
import type { Dimension, Dimensions, Trace } from "./trace.js";
import type { TrafficResult } from "./traffic-report.js";

export type { EditPart, LedgerRow, PastRow, Score, Unproven } from "./report-parts.js";

// These types are the one description of a report: `npm run bundle` makes the validator's schema from them.
// A report may come from a fork, so whatever is printed without escaping must be a number or one of a few words.
// Each text says where it came from: see origin.ts.
// `@restorable` marks what a later run reads back, where a secret is stored by name and put back on loading.

/** A report in memory, with each tool list in its place. `store/` has the format of a file. */
export const FORMAT = 1;

export type Verdict = "pass" | "blocked" | "inconclusive";
export type Status =
  "weakened" | "regressed" | "unchanged" | "error" | "drifted" | "failing" | "fixed" | "flaky" | "passed";
export type FailOn = "critical" | "any" | "never";

export interface Usage {
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  cachedInputTokens: number;
  /** Null if it is not known. */
  costUsd: number | null;
}

/** The trials of one side that made the same calls and have the same findings. One of them stands for the rest. */
export interface Path {
  trials: number;
  passed: boolean;
  /** `steps` are the calls that a finding is about. They are counted from 1, and so is its `userTurn`. */
  findings: { dimension: Dimension; message: Sentence; steps?: number[]; userTurn?: number }[];
  /** How many of the case's user turns it got to, where the case has several. */
  userTurns?: number;
  /** Given if it is not the case's `prompt`. */
  prompt?: Content;
  /** The trial's position among all traces of the case's `samples`. A trial that is not there is in `trace`. */
  sample?: number;
  trace?: Trace;
}

/** The tools that a case expects, and those that it forbids by name. */
export interface NamedTools {
  expects: Name[];
  forbids: Name[];
}

export interface SideResult {
  /** A dimension is `fail` here only if most trials failed it. */
  mostly: Dimensions;
  /** Some paraphrase fails most of its trials. */
  failsMost: boolean;
  /** A typical trial: for the change a failing one, for the baseline a passing one, where there is one. */
  example?: Trace;
  /** At most 20, that of `example` first. Absent for holdouts, for a baseline that adds nothing, and in older reports. */
  paths?: Path[];
}

/** Failures in the first round, where both sides had one. */
export type FirstRound = { head: number; base: number };

/** The trials of one paraphrase, kept so that a later run can grade them again. */
export interface StoredTrials {
  prompt: Content;
  /** A digest of its inputs. Absent if the trials must not be reused. */
  inputs?: Content;
  /** The request that the user's own agent built, from which it can be sampled again. */
  captured?: Content<Definition>;
  traces: Trace[];
  /** For code that runs between requests: what it takes to see whether a later version sends the same. */
  tapes?: Content<Tape[]>;
  firstRound?: FirstRound;
}

/** How often a tool was called first where another, or the same, was expected. */
export interface Choice {
  expected: Name;
  called: Name;
  trials: number;
}

export interface Cohort {
  cases: number;
  /** The cases that do not fail most of their trials. */
  passed: number;
}

/** What the trials of a comparison speak against. */
export interface RuledOut {
  /** No critical case that the baseline passes failed every trial. */
  collapse: boolean;
  /** The smallest share of their passes that the critical cases together cannot have lost. Null if there is none. */
  loss: number | null;
  cases: number;
}

/** A case's pass rates before and since the run at which it most likely fell or rose. */
export interface CaseShift {
  id: Name;
  from: number;
  to: number;
  /** That run's position in the case's `history`. */
  run: number;
  /** @pattern ^[0-9a-f]{7,64}$ */
  commit?: string;
}

/** What the cases' histories show. */
export interface Trends {
  flaky: { id: Name; rate: number }[];
  sliding: CaseShift[];
  risen: CaseShift[];
  /** The pass rates of the older and the newer half of the runs. */
  suite?: { from: number; to: number };
}

/** What one trial of a case takes, on average. */
export interface Consumption {
  modelCalls: number;
  /** Of its first request. */
  inputTokens?: number;
  /** At list prices, with nothing cached. */
  costUsd?: number;
}

/** The baseline's figure and the change's. */
export interface Shift {
  base: number;
  head: number;
  /** For some cases the baseline's figure is worked out from the size of its request. */
  estimated?: boolean;
}

/** Each is given only if it is more than a few percent, and more than chance. */
export type ConsumptionChange = { inputTokens?: Shift; modelCalls?: Shift; costUsd?: Shift };

export interface Summary {
  useChange?: ConsumptionChange;
  ruledOut?: RuledOut;
  trends?: Trends;
  firstChoiceAccuracy: number | null;
  confusion: { expected: Name; called: Name; cases: number }[];
  tags: ({ tag: Name } & Cohort)[];
  /** `gap` is the pass rate of the other cases less that of these. */
  holdout?: Cohort & { gap: number | null };
  cost: { totalUsd: number | null; acceptedRuns: number; perAcceptedRunUsd: number | null; savedUsd: number | null };
}

export interface WordedFinding {
  dimension: Dimension;
  /** What kind of fault it is, such as `wrong-tool`. Older reports have none. */
  code?: Name;
  message: Sentence;
  tool?: Name;
  /** Counted from 1, in a case that has several. */
  userTurn?: number;
  /** The argument at fault, such as `items[0].sku`. */
  path?: Name;
  /** A try of a `never` tool or of an unwanted `writes` tool. */
  hazard?: boolean;
  /** From a judge that is not calibrated: shown, but the trial does not fail by it. */
  advisory?: boolean;
}

/** Something that failing trials have in common. The accept label tells one break from another by these. */
export interface Fault {
  /** A finding's code, or `called` for a tool that they call. */
  code: Name;
  /** The tool and the argument. Without it, the fault is any finding with that code. */
  at?: Name;
  /** The wrong value. Without it, the fault is any value at that place. */
  value?: Content<Json>;
  hazard?: boolean;
  trials: number;
  /** At least half of the failures of a broken paraphrase show it. */
  leads?: boolean;
}

/** One run in a case's history. */
export interface Run extends Score {
  /** @pattern ^[0-9a-f]{7,64}$ */
  commit?: string;
  /** @pattern ^\d{4}-\d\d-\d\d$ */
  date: string;
  /** The case or the agent's inputs differed from those of the run before, or could not be shown not to. */
  inputsChanged?: boolean;
  /** The trials that failed each dimension, in a run with failures. Older reports do not say. */
  failed?: { dimension: Dimension; trials: number }[];
}

/** A group of critical cases that fresh pairs have proved to pass less often than on the baseline. */
export interface Loss extends Explained {
  /**
   * What --accept takes: `loss:suite`, `loss:tag:TAG` or `loss:near:EDIT`.
   * @restorable
   */
  id: Name;
  kind: GroupKind;
  /** The tag or the edit. */
  name?: Name;
  /** The cases that were tested together. */
  cases: number;
  /**
   * The ids of those that failed a pair which the baseline passed.
   * @restorable
   */
  failing: Name[];
  pairs: number;
  /** The pairs in which only the change failed, and those in which only the baseline did. */
  worse: number;
  better: number;
  /** The fall in the pass rate, from 0 to 1, with its 95% interval. */
  size: number;
  interval: number[];
  accepted?: boolean;
}

/** What is kept of a break. It holds digests, since it is posted, and names no holdout case's tools or values. */
export interface Seen {
  faults: string[];
  /** The top of its interval. */
  most: number;
  /** For a move, by decision: the values that the change gave the tool. */
  values?: Record<string, string[]>;
}

export type Paraphrase = { prompt: string } & Score;

export interface CaseResult extends Explained {
  /** @restorable */
  id: Name;
  critical: boolean;
  status: Status;
  head: Score;
  /** Null if the baseline has no trial of this case. */
  base: Score | null;
  dimensions: Dimensions;
  findings: WordedFinding[];
  /** Older reports have none. */
  lead?: Lead;
  /** Where the result is that of the baseline's version of the case: how the change's own version fares. */
  rewritten?: Score;
  /** Only of a case that blocks. Older reports have none. */
  faults?: Fault[];
  blocks: boolean;
  /**
   * The id of the loss that the case blocks for, if it does not by itself.
   * @restorable
   */
  loss?: Name;
  accepted?: boolean;
  /** Some paraphrase, or the baseline's version of the case, has too few graded trials. */
  undecided?: boolean;
  /** A regression that rests on all trials against none, with no further trials to be had. */
  unconfirmed?: boolean;
  /** The trials a side that would confirm it. */
  confirmAt?: number;
  /** Its recordings flipped from all passing to all failing, and the baseline's own noise explains that. */
  withinNoise?: boolean;
  /** The edits to tools that it expects, forbids or has called. */
  near?: Name[];
  /** Its last 30 runs that had trials of their own, the oldest first and this one included. */
  history: Run[];
  /** Over the runs since its inputs last changed, with a 95% interval. */
  passRate?: { trials: number; rate: number; interval: number[] };
  /** What the change does to the case itself. */
  change?: "new" | "edited" | "demoted" | "removed";
  reused?: boolean;
  /** Why trials have no grade. */
  reason?: Sentence;
  notes: Sentence[];
  /** The one among `notes` that says why the baseline could not be sampled. */
  baselineNote?: Sentence;
  /** Where it first goes wrong, and likely reasons. There are none beside a proven cause. */
  hints?: Sentence[];
  choices?: Choice[];
  /** Summed over the change's trials. Null if any is not known; only recorded runs tell their own cost. */
  costUsd?: number | null;
  durationMs?: number | null;
  /** Only where the change touches the case. With `estimated`, the baseline had no trials of it. */
  use?: { head: Consumption; base: Consumption; estimated?: boolean };
  tags: Name[];
  /** Older reports have none. */
  guards?: NamedTools;
  holdout?: boolean;
  /** The paraphrase that fared worst. */
  prompt: Content;
  /** How each fared on the change, where there are several. */
  paraphrases?: Content<Paraphrase[]>;
  /** The expected calls, for showing where there is no baseline trial. */
  expected?: Sentence[];
  location?: Location;
  sides: { head: SideResult; base?: SideResult };
  /** @restorable */
  samples: StoredTrials[];
  /**
   * All its trials, for --resume.
   * @restorable
   */
  ledger?: Content<StoredLedger>;
}

/** A line, a sentence or a value of a schema, which is enough to break some case. */
export interface HunkResult {
  before: Content;
  after: Content;
  /** Its place in a schema, such as `properties.reason.enum`. */
  path?: Name;
  location?: Location;
}

export interface Tried extends Score {
  cases: number;
}

/** The change with its guilty hunks taken back, on fresh trials. */
export interface Fix {
  holds: boolean;
  /** The names of the edits that it touches. */
  edits: Name[];
  broken: Tried;
  near: Tried;
  /**
   * The ids of the cases that fail with it, and of the decisions that still move.
   * @restorable
   */
  failing: Name[];
  /** For `git apply`, with paths from the repository's root. */
  patch?: Content;
  /** Why a fix that holds has no patch. */
  withheld?: "not-found" | "not-literal" | "secret" | "minimal";
}

export interface EditResult {
  /** As in `causes`, such as `tools.issue_refund.description`. */
  name: Name;
  part: EditPart;
  tool?: Name;
  before: Content;
  after: Content;
  location?: Location;
  /** Its guilty parts, where they were found. */
  hunks?: HunkResult[];
}

/** A suite with everything that it read from other files filled in. */
export interface StoredSuite {
  path: Name;
  agent: AgentSpec;
  judge?: Content<JudgeSpec>;
  /** Contracts and mocks, in the suite's own syntax. */
  shared: Written;
  cases: { source: Written; tools?: Tool[]; instructions?: Content; digest?: Name }[];
  /** Written under `privacy: minimal`: it holds no prompts, mocks or arguments. */
  redacted?: boolean;
}

/** Files that the user's code used, relative to the suite's folder, with a digest of what they held. */
export interface UsedFiles {
  read: Name[];
  listed: Name[];
  digest: Name;
  /** One for each of `read`. Older reports have none. */
  digests?: Name[];
}

export interface MaskedSecret {
  name: Name;
  /**
   * A salt and a short, slow hash, which tell whether a later run has the same value.
   * @pattern ^[0-9a-f]{40}$
   */
  check: string;
}

export interface Report {
  format: number;
  /** The release of routecheck that wrote it. */
  version: Name;
  verdict: Verdict;
  failOn: FailOn;
  /** Older reports have none. */
  effort?: Effort;
  /** What the run was given in place of the suite's own settings. Older reports do not say. */
  overrides?: { model?: Name; trials?: number; effort?: Effort; fresh?: boolean };
  /** Of the run's own choices by chance. Older reports have none. */
  seed?: number;
  createdAt: Name;
  durationMs: number;
  usage: Usage;
  /** Of this run and the earlier ones that it follows, if there are any. */
  total?: Pick<Usage, "modelCalls" | "costUsd">;
  /** The pull request that the action ran it for. */
  pull?: number;
  /**
   * The versions that answered for each model.
   * @restorable
   */
  served?: { model: Name; versions: Name[] }[];
  /**
   * The commit that was tested, if the working tree held nothing else.
   * @pattern ^[0-9a-f]{7,64}$
   */
  commit?: string;
  /** `ref` is what --baseline takes to compare with it again. */
  baseline?: { label: Name; commit?: Name; ref?: Name; effort?: Effort };
  shard?: { index: number; total: number };
  /** Why the run as a whole cannot pass, such as a cancellation or a missing shard. */
  incomplete?: Sentence;
  acceptance?: { by?: Name; inconclusive?: boolean };
  notes: Sentence[];
  warnings: Sentence[];
  losses: Loss[];
  /** Absent if the suite has none, or the run leaves it out. */
  traffic?: TrafficResult;
  /** The edits that are the cause of some case or loss. */
  edits: EditResult[];
  fix?: Fix;
  /** Absent if there is no baseline or no edit, and in older reports. */
  account?: Account;
  /** The edits that some case or loss lists as unproven. */
  differences?: EditResult[];
  /**
   * The kinds of request that the user's own agent sent, for a later run that cannot start this one.
   * @restorable
   */
  steps?: Content<Definition[]>;
  /**
   * The same for the baseline's agent, for a later run that resumes this one.
   * @restorable
   */
  baseSteps?: Content<Definition[]>;
  sources?: { file: Name; sha256: Name }[];
  unknownRecords?: { case: Name; records: number }[];
  summary?: Summary;
  /**
   * One entry for each shard. Null where they are not known.
   * @restorable
   */
  usedFiles: Content<UsedFiles[] | null>;
  /** A digest of the variables that the repository's workflows set. Older reports have none. */
  workflow?: Name;
  /** The agent's files that the change edits and no trial ran to the end. Empty where it is not known which. */
  untested?: Name[];
  /** The secrets that stand as `[masked:NAME]` in `suite` and `samples`. Older reports have no such list. */
  masked?: MaskedSecret[];
  /** @restorable */
  suite: StoredSuite;
  cases: CaseResult[];
}
