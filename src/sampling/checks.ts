// Runs the functions of the suite's `checks` module on a trace.

import { dirname, resolve } from "node:path";
import { type Case, type Check, expectationsOf, promptAt } from "../core/case.js";
import { cached } from "../core/collections.js";
import { Gate } from "../core/gate.js";
import { type JsonObject, toJson } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { type Exchange, NoGrade, type Trace } from "../core/trace.js";
import { gradeTrace, type Rules } from "../grade/trial.js";
import { checksOf, digestChecks } from "../suite/checks.js";
import { type ModuleAnswer, UserModule } from "../system/process/modules.js";
import { withLocalImports } from "../system/watch/code.js";
import { type FilesRead, Watch } from "../system/watch/watch.js";
import type { Side } from "../verdict/probes/probe.js";
import type { Author } from "../workspace/held.js";
import type { Workspace } from "../workspace/workspace.js";

type Answer = boolean | string;

const READER = "a check";

interface Opened {
  module: UserModule;
  /** What it has read so far, beside the code that its digest covers. */
  dataRead(): FilesRead;
}

const seenBy = ({ calls, reply, state }: Exchange, prompt: string): JsonObject => ({
  prompt,
  calls: calls.map(({ tool, args, status, result, error, turn }) => ({ tool, args, status, result, error, turn })),
  reply,
  state,
});

const checksIn = (testCase: Case): Check[] => expectationsOf(testCase).flatMap(({ checks = [] }) => checks);

export class Checks {
  #modules = new Map<string, Promise<Opened>>();
  // One at a time, so that a check is timed by itself.
  #gate = new Gate(1);
  #late = new Map<string, ModuleAnswer>();

  constructor(
    private readonly workspace: Workspace,
    private readonly base?: Author,
  ) {}

  async #open(side: Side, code: string): Promise<Opened> {
    const { suite, cwd, held, onClose } = this.workspace;
    const known = checksOf((side === "head" ? suite : this.base?.suite)?.shared ?? {});
    const dir = side === "head" ? dirname(suite.file) : known?.code === code && (await this.base?.folder());
    const file = known && dir && resolve(dir, known.file);
    if (!file || digestChecks(file) !== code)
      throw new NoGrade(
        "check",
        "The baseline's version of the checks module cannot be had. Give a git ref as the baseline.",
      );
    // What it reads is no part of the agent, so it has a watch of its own.
    const watch = new Watch(this.workspace.watch.machineFiles);
    onClose(() => watch.close());
    const home = side === "base" && held ? await held.twinOf(cwd) : cwd;
    const module = new UserModule(file, { ...this.workspace, cwd: home, watch });
    const loaded = await module.load({ ask: "functions" });
    if (loaded.kind !== "value")
      throw new NoGrade("check", "The checks module does not load.", { quote: loaded.message });
    const digested = new Set(withLocalImports([file]));
    const dataRead = (): FilesRead => {
      const { read, listed } = watch.filesRead;
      return { read: read.filter((path) => !digested.has(path)), listed };
    };
    return { module, dataRead };
  }

  async #ask(side: Side, { name, args, code }: Check, seen: JsonObject): Promise<[ModuleAnswer, FilesRead]> {
    const key = side + code;
    const late = this.#late.get(key + name);
    if (late) return [late, { read: [], listed: [] }];
    const { module, dataRead } = await cached(this.#modules, key, () => this.#open(side, code));
    const answer = await module.ask(
      { ask: "call-export", name, args: args === undefined ? [seen] : [seen, args] },
      LIMITS.checkMs,
    );
    if (answer.kind === "late") this.#late.set(key + name, answer);
    if (answer.kind === "late" || answer.kind === "ended") {
      module.close();
      this.#modules.delete(key);
    }
    return [answer, dataRead()];
  }

  /** The baseline answers for its own version of the module, and for its own cases where their data was edited. */
  async #answerTo(check: Check, seen: JsonObject, testCase: Case): Promise<ModuleAnswer> {
    const { suite, held } = this.workspace;
    if (checksOf(suite.shared)?.code === check.code) {
      const [answer, use] = await this.#ask("head", check, seen);
      const theirs = held?.caseLike(testCase);
      const isBaselines = theirs && checksIn(theirs).some((other) => toJson(other) === toJson(check));
      if (!isBaselines || !(await held?.areEdited(use, READER))) return answer;
    }
    const [answer, use] = await this.#ask("base", check, seen);
    await held?.refuseEdited(use, READER);
    return answer;
  }

  async #run(check: Check, seen: JsonObject, testCase: Case): Promise<Answer> {
    const { name } = check;
    const answer = await this.#answerTo(check, seen, testCase);
    if (answer.kind !== "value")
      throw new NoGrade("check", `The check ${name} did not finish.`, { quote: answer.message });
    if (typeof answer.value === "boolean" || typeof answer.value === "string") return answer.value;
    throw new NoGrade("check", `The check ${name} must return true, false, or a text that says what is wrong.`);
  }

  /** The rules, with the answers of every check that this trace is put to. */
  async answered(trace: Trace, rules: Rules): Promise<Rules> {
    const { testCase, paraphrase } = rules;
    if (checksIn(testCase).length === 0) return rules;
    const asked = new Map<string, [Check, JsonObject]>();
    const keyOf = (check: Check, exchange: Exchange, userTurn: number): string => {
      const key = toJson([check, userTurn]);
      asked.set(key, [check, seenBy(exchange, promptAt(testCase, paraphrase, userTurn))]);
      return key;
    };
    gradeTrace(trace, { ...rules, check: (...question) => void keyOf(...question) });
    const answers = new Map<string, Answer>();
    for (const [key, question] of asked) answers.set(key, await this.#gate.run(() => this.#run(...question, testCase)));
    return { ...rules, check: (...question) => answers.get(keyOf(...question)) };
  }
}
