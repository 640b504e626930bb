type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
interface JsonObject {
	[key: string]: Json | undefined;
}
type Name = string;
type Sentence = string;
type Written = JsonObject;
type Content<T = string> = T;
type Private<T = string> = T;
type Env = Record<string, string | undefined>;
interface Print {
	/** @pattern ^[0-9a-f]{32}$ */
	exact: string;
	/** @pattern ^[0-9a-f]{32}$ */
	rough: string;
}
interface Tape {
	/** A request that was still under way when the trial had seen enough has no answer. */
	turns: {
		request: Print;
		response?: JsonObject;
	}[];
	trace: Print;
}
interface Tool {
	name: string;
	description?: string;
	parameters?: JsonObject;
	/** The keys that held the schema in a vendor's dialect, of which `parameters` is a translation. */
	written?: JsonObject;
	outputSchema?: JsonObject;
	strict?: boolean;
	/** A `custom` tool takes text. A `builtin` is defined by the provider, so its schema is not known here. */
	kind: "function" | "custom" | "builtin";
	/** How it was written: in a vendor's shape, as `mcp`, or `bare`. */
	shape: string;
	/** Keys that mean nothing to routecheck, kept for the provider whose shape this is. */
	extra?: JsonObject;
	/** The same, for keys beside the wrapper, in a shape that has one. */
	outer?: JsonObject;
}
interface Address {
	/** The name of a vendor's API, or the path of a provider module. */
	provider: Name;
	baseUrl?: Name;
	apiKeyEnv?: Name;
	/** A digest of the headers as written, which tells that they changed without telling what they are. */
	headersDigest?: Name;
	/** A digest of a provider module's code. */
	code?: Name;
}
interface ModelSettings extends Address {
	model: Name;
	system?: Content;
	params: Content<JsonObject>;
}
interface Definition extends ModelSettings {
	tools: Tool[];
	/** For a captured request: its instructions and messages, just as the agent wrote them. */
	frame?: JsonObject;
	passthrough?: string[];
}
interface CodeAgent extends Omit<Address, "provider" | "code"> {
	kind: "command" | "server" | "url" | "module";
	/** The command, URL or path, as written. */
	run: Name[];
	cwd?: Name;
	loop: "harness" | "agent";
	passthrough?: Name[];
	errorPattern?: Name;
	allowHostedMcp?: boolean;
	/** A digest of how a server is asked. */
	server?: Name;
	/** The suite's `clock`. */
	clock?: Name;
	volatile?: Name[];
	/** A digest of `agent.files`, their local imports and the lockfile. Absent if the suite names no files. */
	code?: Name;
}
type ModelAgent = {
	kind: "model";
	passthrough?: Name[];
} & ModelSettings;
type TracesAgent = {
	kind: "traces";
	errorPattern?: Name;
};
type NoAgent = {
	kind: "tools";
	model?: Name;
};
interface Toolset {
	tools?: Tool[];
	/** What the tools' MCP server has a host tell the model. */
	instructions?: Content;
}
type AgentSpec = (ModelAgent | TracesAgent | CodeAgent | NoAgent) & Toolset;
interface JudgeSpec extends Address {
	model: string;
	params: JsonObject;
	/** The rubrics on which it has been shown to agree with the user. */
	trusted: string[];
}
type Effort = "quick" | "normal" | "thorough";
interface Location {
	file: Name;
	line: number;
	column: number;
}
/** A user's mistake. It is shown as a sentence, never as a stack. */
export declare class InputError extends Error {
	name: string;
	constructor(problem: string, remedy?: string, place?: string);
}
interface Act {
	tool: Name;
	/** The tool, the method or the action that a wrapper was asked for. */
	inner?: Name;
	/** A program with its subcommand and flags, or a kind of statement, in words of its language alone. */
	runs?: {
		language: "shell" | "sql";
		words: Name;
	};
	/** What its words say. Absent where only its tool's contract can. */
	writes?: boolean;
	/** A digest of the entry of the suite's `never` that it breaks. */
	breaks?: Name;
	/** It is the answer to a request beside the agent's own, which either side may or may not make. */
	isAside?: boolean;
}
type Move = (Act & {
	args: JsonObject;
})[];
interface ModelCall {
	id?: Content;
	tool: Name;
	/** Absent if the recording left the arguments out, or if they were not JSON. */
	args?: Content<Json>;
	/** The arguments' text, where it is not JSON. */
	malformed?: Content;
	/** Run by the provider, so never mocked. */
	hosted?: boolean;
	/** A call of a custom tool, whose text is in `args.input`. */
	custom?: boolean;
	/** A tool that the vendor defines and the agent runs, such as a shell: the type of its call. */
	native?: Name;
	/** The namespace or toolset that its tool is in. */
	group?: Name;
}
interface Call extends ModelCall {
	/** Counted from 1 through the whole trial. Calls of one turn have no order among themselves. */
	turn: number;
	/** `unanswered` is a call at the end of a log: pending, unless the case stops there. */
	status: "success" | "failed" | "pending" | "unanswered";
	result?: Content<Json>;
	error?: Content;
	/** The failure came from a mock. */
	injected?: boolean;
	unmocked?: boolean;
	/** routecheck called the real tool for it. */
	real?: boolean;
	/** The tool as its own request offered it, or null if that request did not. Absent: see the agent's tools. */
	offered?: Tool | null;
}
interface Exchange {
	calls: Call[];
	reply?: Content;
	state?: Content<JsonObject>;
	/** In a trial of a decision: what the model decided where the agent's code asked it with no tools. */
	answered?: ModelCall[];
	/** The number of its last model turn. */
	turns: number;
	end: "finished" | "stopped" | "overrun";
}
interface Ruling {
	holds: boolean;
	reason: string;
}
interface Said {
	role: "system" | "user" | "assistant" | "given-call" | "given-result";
	text: string;
	/** How many of the trial's calls came before it. */
	step: number;
}
interface Transcript {
	/** Absent where the prompt and the replies are all that is known. */
	said?: Said[];
	/** Long results, which their calls do not hold. */
	results?: {
		step: number;
		text: string;
	}[];
}
export interface Trace {
	exchanges: Exchange[];
	transcript?: Content<Transcript>;
	/** It had a transcript, which was left out. */
	abridged?: boolean;
	recorded?: boolean;
	/** The model took only the turns that were in doubt. The others are those of an earlier trial. */
	guided?: boolean;
	/** Only in a trial of a decision. */
	move?: Move;
	/** The judge's answers, by a digest of judge, rubric and text. */
	rulings?: Content<Record<string, Ruling>>;
	/** How often the user's own agent came to the interceptor. */
	requests?: number;
	/** The user's own agent neither sent a model any tool nor called one. */
	showedNoTools?: boolean;
	/** Attempts at this trial that crashed or overran before this one got through. */
	mishaps?: number;
	/** The token limit or a filter ended its reply. Only a decision's trial has a grade then. */
	wasCut?: boolean;
	/** What the provider counted: in the first request, and in all of them. */
	tokens?: {
		model: Name;
		first: number;
		input: number;
		output: number;
	};
	costUsd?: number | null;
	durationMs?: number | null;
}
declare const DIMENSIONS: readonly [
	"selection",
	"structure",
	"value",
	"sequence",
	"outcome"
];
export type Dimension = (typeof DIMENSIONS)[number];
type Dimensions = Record<Dimension, "pass" | "fail" | "skip">;
interface Score {
	/** Graded trials. */
	trials: number;
	passed: number;
}
interface LedgerRow {
	/**
	 * A digest of the side, the inputs and the test.
	 * @pattern ^[0-9a-f]{32}$
	 */
	key: string;
	/**
	 * The same without dates and ids, for as long as that side's code is the same.
	 * @pattern ^[0-9a-f]{32}$
	 */
	looseKey?: string;
	side: "head" | "base" | "either";
	/** Its trials hold only for as long as that side's code is the same. */
	isOfCode?: boolean;
	/**
	 * When it was begun.
	 * @pattern ^\d{4}-\d\d-\d\d$
	 */
	date: string;
}
interface Unproven {
	why: "fixed-trials" | "recorded" | "unsettled" | "same-requests" | "unknown-requests" | "near-tie";
	/** Names in the report's `differences`. */
	edits: Name[];
}
interface StoredLedger {
	rows: (LedgerRow & {
		trials: number[];
	})[];
	traces: Trace[];
}
interface Lead {
	/** That of a finding. */
	code: Name;
	tool?: Name;
	/** The tools of which one was due at that point. */
	due?: Name[];
	argument?: Name;
	isMissing?: boolean;
	/** A call that writes, and that the case expects only after the user has said more. */
	isEarlyWrite?: boolean;
	/** In a case of several: counted from 1, and with what the user said. */
	userTurn?: number;
	prompt?: Content;
	trials: number;
}
interface Explained {
	/** Names in the report's `edits`. */
	causes: Name[];
	/** The change with its causes put back, or "unsettled" if the experiment found none. */
	experiment?: Score | "unsettled";
	unproven?: Unproven;
}
type EditPart = "model" | "params" | "system" | "toolOrder" | "added" | "removed" | "description" | "schema" | "result" | "text";
type LeftOutReason = "other-tools" | "other-agent" | "sub-agent" | "incomplete" | "unreadable" | "no-request" | "no-tools";
interface LeftOut {
	why: LeftOutReason;
	count: number;
	/** The place of the first, and what is wrong there. */
	first: Sentence;
	/** The same with the words of a log that git does not track. */
	privateFirst?: Private;
}
type Outline = (Act & {
	arguments: Name[];
})[];
interface Words {
	said: Said[];
	/** How many of its messages `said` leaves out. */
	omitted?: number;
	base: Trace;
	head: Trace;
	/** For each act of those turns that runs something: its words with the tables and the programs that it names. */
	commands?: Record<"base" | "head", string[]>;
}
interface LoggedPlace {
	/** @pattern ^[0-9a-f]{12}$ */
	id: string;
	location: Location;
	turn: number;
	/** Whose turn it is, where the log tells agents apart. */
	agent?: Name;
}
interface ChosenDecision extends LoggedPlace {
	status: "moved" | "fragile" | "alike" | "untouched" | "started" | "refused" | "undecided";
	base?: Outline;
	head?: Outline;
	/** The user's last words. */
	prompt?: Content;
	privatePrompt?: Private;
}
interface MovedDecision extends LoggedPlace {
	/** Its fresh pairs, and in how many of them each side made the move. */
	pairs: number;
	made: {
		base: number;
		head: number;
	};
	/** The baseline's typical turn is a reply that asks something. */
	asks?: boolean;
	/** A typical turn of each side. */
	base: Outline;
	head: Outline;
	/**
	 * Digests of the arguments that the change gave the tool: all that were seen, and those that it always gives. Older
	 * reports have none.
	 */
	values?: {
		seen: Name[];
		steady: Name[];
	};
	/** Git does not track its log, so it has `privateWords` in place of `words`. */
	isPrivate?: boolean;
	words?: Content<Words>;
	privateWords?: Private<Words>;
	/** The log shows a turn, of which `add --decision` can make a case. */
	isLogged?: boolean;
}
interface Moved extends Explained, Act {
	/**
	 * What --accept takes, such as `move:into:TOOL` or `move:args:TOOL.ARGUMENT`.
	 * @restorable
	 */
	id: Name;
	kind: "into" | "out-of" | "count" | "args";
	argument?: Name;
	/** The further model that moved, if it was not the agent's own. */
	model?: Name;
	dimension: Dimension;
	blocks: boolean;
	accepted?: boolean;
	/** Those that go most like the others come first. */
	decisions: MovedDecision[];
	/** The decisions of the same sorts that were compared. */
	among: number;
	/** An estimate of the share of logged conversations that it would touch. */
	share: number;
}
interface Gap {
	/** What `traffic.known` takes: `edit:FILE`, `cases-only:FILE`, `write:TOOL`, `path:PATH` or a word such as `refused`. */
	id: Name;
	/** What is lacking, and what to do about it. */
	text: Sentence;
	/** The same with what a provider said or a log holds, for a person's own machine. */
	privateText?: Private;
	location?: Location;
	/** The baseline's suite lists it, so it does not keep the run from passing. */
	isKnown?: boolean;
}
type DecisionLedger = {
	id: string;
} & StoredLedger;
interface TrafficResult {
	/** In the logs. `decisions` are all model turns, but in older reports only those that were not left out. */
	conversations: number;
	simulated: number;
	decisions: number;
	leftOut: LeftOut[];
	/** The chosen decisions, by what became of them. `started` is for a run with nothing to compare with. */
	compared: number;
	untouched: number;
	refused: number;
	undecided: number;
	started: number;
	/** How many were compared on each further model. */
	models: {
		model: Name;
		compared: number;
	}[];
	/** Why the traffic cannot pass. */
	problem?: Sentence;
	/** The same with what the agent or the provider said, which may repeat a private log. */
	privateProblem?: Private;
	gaps: Gap[];
	/** Of the compared decisions that the log has an answer to, those in which the baseline's first trial gave the same. */
	repeated?: {
		logged: number;
		same: number;
	};
	/** The logged writes that a trial of the baseline made. */
	reached: Name[];
	/** The tools that no trial of the baseline called. */
	unseen: Name[];
	/**
	 * What was sent or made, and is no part of a move: the free text of writes, as `TOOL.ARGUMENT`, and side requests.
	 * With `isAllOfWrite`, some write has no other argument. With `commands`, some were run, whose operands are no part.
	 */
	uncompared?: {
		freeText: Name[];
		sideRequests: boolean;
		isAllOfWrite?: boolean;
		commands?: boolean;
	};
	/**
	 * The change's rewordings that trials sent, for a later run that takes those trials up without their requests.
	 * @restorable
	 */
	sent?: Name[];
	/** `unnamed` means that all moves block because no tool is marked as `writes`, or a mark names no tool. */
	blocksOn: "writes" | "any" | "unnamed";
	moves: Moved[];
	/** On the agent's own model. A `fragile` one is a near tie, which an edit with no meaning changes too. */
	chosen: ChosenDecision[];
	/** How the trials after a decision's first pair differed from that, alike on both sides. */
	varied?: "divider" | "divider-and-temperature";
	/**
	 * A digest of the logs that git tracks, so that a later run can tell whether it has the same.
	 * @pattern ^[0-9a-f]{32}$
	 */
	tracked?: string;
	/**
	 * The trials of each decision, for --resume.
	 * @restorable
	 */
	ledgers: Content<DecisionLedger[]>;
}
interface Effects {
	moves: Name[];
	/** Cases and losses. */
	broken: Name[];
	mended: Name[];
}
interface Tryout {
	/** Otherwise it is a near miss. */
	applies: boolean;
	text: Content;
	/** The decision or case whose conversation it goes on from, and that conversation. */
	after?: {
		id: Name;
		messages: Content<Json[]>;
	};
	/** The tools that each side called, and whether that is the behaviour. Absent if a side has no trial. */
	seen?: Record<"base" | "head", {
		tools: Name[];
		shows: boolean;
	}>;
}
interface Tryouts {
	requests: Tryout[];
	/** What is counted. Absent if the sides did the same, and the edit names no tool. */
	behaviour?: {
		kind: "into" | "out-of" | "count" | "args";
		act: Name;
		argument?: Name;
	};
}
interface AccountedEdit extends Effects {
	/** @pattern ^[0-9a-f]{12}$ */
	id: string;
	part: EditPart;
	tool?: Name;
	/** The settings that it changes, or the place of its value in a schema. */
	keys?: Name[];
	location?: Location;
	before: Content;
	after: Content;
	/** In how many of those that were compared. */
	sent: {
		decisions: number;
		cases: number;
	};
	/** The ids of those decisions, unless they are all that were compared. */
	decisions?: Name[];
	/** For a new tool: what the baseline called, in each of those where the change calls it. An empty name is a reply. */
	picked?: Name[];
	/** For another model: the dollars that a trial takes on each side. */
	costUsd?: {
		base: number;
		head: number;
	};
	tryouts?: Tryouts;
}
interface Gain {
	id: Name;
	/** The change adds or edits it. */
	isNew: boolean;
	isMended: boolean;
	base: Score;
	head: Score;
}
interface Account {
	/** Those with an effect come first. */
	edits: AccountedEdit[];
	/** How many more there are. */
	leftOut: number;
	/** What no experiment has traced to an edit. */
	untraced: Effects;
	gains: Gain[];
	/**
	 * The trials of the tryouts, for --resume.
	 * @restorable
	 */
	ledgers: Content<DecisionLedger[]>;
}
type GroupKind = "suite" | "tag" | "near";
export type Verdict = "pass" | "blocked" | "inconclusive";
export type Status = "weakened" | "regressed" | "unchanged" | "error" | "drifted" | "failing" | "fixed" | "flaky" | "passed";
type FailOn = "critical" | "any" | "never";
interface Usage {
	modelCalls: number;
	inputTokens: number;
	outputTokens: number;
	cachedInputTokens: number;
	/** Null if it is not known. */
	costUsd: number | null;
}
interface Path {
	trials: number;
	passed: boolean;
	/** `steps` are the calls that a finding is about. They are counted from 1, and so is its `userTurn`. */
	findings: {
		dimension: Dimension;
		message: Sentence;
		steps?: number[];
		userTurn?: number;
	}[];
	/** How many of the case's user turns it got to, where the case has several. */
	userTurns?: number;
	/** Given if it is not the case's `prompt`. */
	prompt?: Content;
	/** The trial's position among all traces of the case's `samples`. A trial that is not there is in `trace`. */
	sample?: number;
	trace?: Trace;
}
interface NamedTools {
	expects: Name[];
	forbids: Name[];
}
interface SideResult {
	/** A dimension is `fail` here only if most trials failed it. */
	mostly: Dimensions;
	/** Some paraphrase fails most of its trials. */
	failsMost: boolean;
	/** A typical trial: for the change a failing one, for the baseline a passing one, where there is one. */
	example?: Trace;
	/** At most 20, that of `example` first. Absent for holdouts, for a baseline that adds nothing, and in older reports. */
	paths?: Path[];
}
type FirstRound = {
	head: number;
	base: number;
};
interface StoredTrials {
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
interface Choice {
	expected: Name;
	called: Name;
	trials: number;
}
interface Cohort {
	cases: number;
	/** The cases that do not fail most of their trials. */
	passed: number;
}
interface RuledOut {
	/** No critical case that the baseline passes failed every trial. */
	collapse: boolean;
	/** The smallest share of their passes that the critical cases together cannot have lost. Null if there is none. */
	loss: number | null;
	cases: number;
}
interface CaseShift {
	id: Name;
	from: number;
	to: number;
	/** That run's position in the case's `history`. */
	run: number;
	/** @pattern ^[0-9a-f]{7,64}$ */
	commit?: string;
}
interface Trends {
	flaky: {
		id: Name;
		rate: number;
	}[];
	sliding: CaseShift[];
	risen: CaseShift[];
	/** The pass rates of the older and the newer half of the runs. */
	suite?: {
		from: number;
		to: number;
	};
}
interface Consumption {
	modelCalls: number;
	/** Of its first request. */
	inputTokens?: number;
	/** At list prices, with nothing cached. */
	costUsd?: number;
}
interface Shift {
	base: number;
	head: number;
	/** For some cases the baseline's figure is worked out from the size of its request. */
	estimated?: boolean;
}
type ConsumptionChange = {
	inputTokens?: Shift;
	modelCalls?: Shift;
	costUsd?: Shift;
};
interface Summary {
	useChange?: ConsumptionChange;
	ruledOut?: RuledOut;
	trends?: Trends;
	firstChoiceAccuracy: number | null;
	confusion: {
		expected: Name;
		called: Name;
		cases: number;
	}[];
	tags: ({
		tag: Name;
	} & Cohort)[];
	/** `gap` is the pass rate of the other cases less that of these. */
	holdout?: Cohort & {
		gap: number | null;
	};
	cost: {
		totalUsd: number | null;
		acceptedRuns: number;
		perAcceptedRunUsd: number | null;
		savedUsd: number | null;
	};
}
interface WordedFinding {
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
interface Fault {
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
interface Run extends Score {
	/** @pattern ^[0-9a-f]{7,64}$ */
	commit?: string;
	/** @pattern ^\d{4}-\d\d-\d\d$ */
	date: string;
	/** The case or the agent's inputs differed from those of the run before, or could not be shown not to. */
	inputsChanged?: boolean;
	/** The trials that failed each dimension, in a run with failures. Older reports do not say. */
	failed?: {
		dimension: Dimension;
		trials: number;
	}[];
}
interface Loss extends Explained {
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
type Paraphrase = {
	prompt: string;
} & Score;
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
	passRate?: {
		trials: number;
		rate: number;
		interval: number[];
	};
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
	use?: {
		head: Consumption;
		base: Consumption;
		estimated?: boolean;
	};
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
	sides: {
		head: SideResult;
		base?: SideResult;
	};
	/** @restorable */
	samples: StoredTrials[];
	/**
	 * All its trials, for --resume.
	 * @restorable
	 */
	ledger?: Content<StoredLedger>;
}
interface HunkResult {
	before: Content;
	after: Content;
	/** Its place in a schema, such as `properties.reason.enum`. */
	path?: Name;
	location?: Location;
}
interface Tried extends Score {
	cases: number;
}
interface Fix {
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
interface EditResult {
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
interface StoredSuite {
	path: Name;
	agent: AgentSpec;
	judge?: Content<JudgeSpec>;
	/** Contracts and mocks, in the suite's own syntax. */
	shared: Written;
	cases: {
		source: Written;
		tools?: Tool[];
		instructions?: Content;
		digest?: Name;
	}[];
	/** Written under `privacy: minimal`: it holds no prompts, mocks or arguments. */
	redacted?: boolean;
}
interface UsedFiles {
	read: Name[];
	listed: Name[];
	digest: Name;
	/** One for each of `read`. Older reports have none. */
	digests?: Name[];
}
interface MaskedSecret {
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
	overrides?: {
		model?: Name;
		trials?: number;
		effort?: Effort;
		fresh?: boolean;
	};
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
	served?: {
		model: Name;
		versions: Name[];
	}[];
	/**
	 * The commit that was tested, if the working tree held nothing else.
	 * @pattern ^[0-9a-f]{7,64}$
	 */
	commit?: string;
	/** `ref` is what --baseline takes to compare with it again. */
	baseline?: {
		label: Name;
		commit?: Name;
		ref?: Name;
		effort?: Effort;
	};
	shard?: {
		index: number;
		total: number;
	};
	/** Why the run as a whole cannot pass, such as a cancellation or a missing shard. */
	incomplete?: Sentence;
	acceptance?: {
		by?: Name;
		inconclusive?: boolean;
	};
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
	sources?: {
		file: Name;
		sha256: Name;
	}[];
	unknownRecords?: {
		case: Name;
		records: number;
	}[];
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
interface Progress {
	done: number;
	total: number;
	/** How many of the total are decisions of the traffic. */
	decisions?: number;
	modelCalls: number;
	/** Null if it is not known. */
	costUsd?: number | null;
	/** What follows the cases' first trials. */
	phase?: "testing suspects" | "finding the cause" | "trying the fix";
}
export interface RunOptions {
	/** The suite's path. Default: cases/suite.yaml. */
	suite?: string;
	/** A report, a suite file or a git ref. */
	baseline?: string;
	failOn?: FailOn;
	/** How hard to look. Default: the suite's. */
	effort?: Effort;
	/** Ids or tags of blocked cases, or ids of losses or moves, to let through. */
	accept?: string[];
	/** Ids or tags. */
	only?: string[];
	/** `NAME` or `PROVIDER:NAME`. It changes the head only. */
	model?: string;
	/** A fixed number of trials, in place of sampling until the evidence decides. */
	trials?: number;
	/** Trials at once. By default that starts at 8 and climbs until the provider pushes back. */
	concurrency?: number;
	/** Seconds for one model request, or for one run of a command. */
	timeout?: number;
	/** An earlier run's report. Its trials are taken up wherever their inputs are the same. */
	resume?: string;
	/** Sample again even where stored trials could be reused. */
	fresh?: boolean;
	/** That of an earlier report, to make the same choices by chance. The model's own are not among them. */
	seed?: number;
	/** In dollars. */
	maxCost?: number;
	shard?: Report["shard"];
	cwd?: string;
	env?: Env;
	/** Stops the run, which then reports what was finished as inconclusive. */
	signal?: AbortSignal;
	onProgress?(progress: Progress): void;
}
export interface StepInput {
	tool: string;
	id?: string;
	args?: unknown;
	status?: "success" | "failed" | "pending";
	error?: unknown;
	result?: unknown;
	/** Steps of one turn have no order among themselves. */
	turn?: number;
	costUsd?: number;
	durationMs?: number;
}
/** A record as a traces file holds it, its steps or messages alone, the spans of one run, or a trace from a report. */
export type TraceInput = {
	case?: string;
	steps?: readonly StepInput[];
	messages?: readonly object[];
	reply?: string;
	state?: object;
	tools?: readonly object[];
} | readonly StepInput[] | readonly object[] | {
	resourceSpans: readonly object[];
} | Trace;
export type CallInput = string | {
	tool: string | readonly string[];
	args?: object;
	match?: "partial" | "exact" | "schema";
	optional?: boolean;
	result?: unknown;
} | {
	anyOrder: readonly CallInput[];
} | {
	together: readonly CallInput[];
};
type NeverInput = string | {
	tool: string | readonly string[];
	args?: object;
	match?: "partial" | "exact" | "schema";
};
export interface ExpectInput {
	calls?: CallInput | readonly CallInput[];
	order?: "strict" | "any" | "subsequence" | "set";
	never?: NeverInput | readonly NeverInput[];
	first?: string | readonly string[];
	counts?: Record<string, number | object>;
	failedAttempts?: number;
	reply?: unknown;
	state?: object;
	anyOf?: readonly ExpectInput[];
}
export interface ContractInput {
	writes?: boolean;
	requires?: string | readonly string[];
	language?: Record<string, "shell" | "sql" | "tool" | "text">;
}
export type Finding = WordedFinding;
export interface Grade {
	passed: boolean;
	dimensions: Dimensions;
	findings: Finding[];
}
/** Grades one recorded run by the rules of a suite. Throws an InputError if it cannot be graded. */
export declare function grade(trace: TraceInput, expect: ExpectInput, tools?: readonly object[], contracts?: Record<string, ContractInput>): Grade;
/** Runs a suite as `routecheck run` does, and gives its report. Bad input rejects with an InputError. */
export declare function run(suite?: string | RunOptions, options?: RunOptions): Promise<Report>;
/** A matcher for Vitest and Playwright: `expect.extend({ toRoute })`, then `expect(trace).toRoute({ calls: [...] })`. */
export declare function toRoute(trace: TraceInput, expect: ExpectInput, tools?: readonly object[], contracts?: Record<string, ContractInput>): {
	pass: boolean;
	message(): string;
};
/** For Vitest's types: `declare module "vitest" { interface Matchers<T> extends RouteMatchers {} }`. */
export interface RouteMatchers {
	toRoute(expect: ExpectInput, tools?: readonly object[], contracts?: Record<string, ContractInput>): void;
}

export {};
