// Runs the functions of the suite's `checks` module on a trace.
import { resolve } from "node:path";
import type { ProcessSettings } from "../core/agent.js";
import { type Check, expectationsOf, promptAt } from "../core/case.js";
import { cached } from "../core/collections.js";
import { Gate } from "../core/gate.js";
import { type JsonObject, toJson } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import type { Suite } from "../core/suite.js";
import { type Exchange, NoGrade, type Trace } from "../core/trace.js";
import { gradeTrace, type Rules } from "../grade/trial.js";
import { checksOf, digestChecks } from "../suite/checks.js";
import { UserModule } from "../system/process/modules.js";

/** A suite, and the folder that its files are in, if they can be had. */
export interface Author {
  suite: Suite;
  folder(): Promise<string | undefined>;
}

type Answer = boolean | string;

const seenBy = ({ calls, reply, state }: Exchange, prompt: string): JsonObject => ({
  prompt,
  calls: calls.map(({ tool, args, status, result, error, turn }) => ({ tool, args, status, result, error, turn })),
  reply,
  state,
});

export class Checks {
  #modules = new Map<string, Promise<UserModule>>();
  // One at a time, so that a check is timed by itself.
  #gate = new Gate(1);
  #late = new Map<string, NoGrade>();

  constructor(
    private readonly authors: readonly Author[],
    private readonly settings: ProcessSettings,
  ) {}

  async #open(code: string): Promise<UserModule> {
    for (const { suite, folder } of this.authors) {
      const known = checksOf(suite.shared);
      const dir = known?.code === code ? await folder() : undefined;
      const file = known && dir && resolve(dir, known.file);
      if (!file || digestChecks(file) !== code) continue;
      // What it reads is no part of the agent.
      const module = new UserModule(file, { ...this.settings, watch: undefined });
      const loaded = await module.load({ ask: "functions" });
      if (loaded.kind === "value") return module;
      throw new NoGrade("check", "The checks module does not load.", { quote: loaded.message });
    }
    throw new NoGrade(
      "check",
      "The baseline's version of the checks module cannot be had. Give a git ref as the baseline.",
    );
  }

  async #run({ name, args, code }: Check, seen: JsonObject): Promise<Answer> {
    const late = this.#late.get(code + name);
    if (late) throw late;
    const module = await cached(this.#modules, code, () => this.#open(code));
    const answer = await module.ask(
      { ask: "call-export", name, args: args === undefined ? [seen] : [seen, args] },
      LIMITS.checkMs,
    );
    if (answer.kind !== "value") {
      const failure = new NoGrade("check", `The check ${name} did not finish.`, { quote: answer.message });
      if (answer.kind === "late") this.#late.set(code + name, failure);
      if (answer.kind !== "threw") {
        module.close();
        this.#modules.delete(code);
      }
      throw failure;
    }
    if (typeof answer.value === "boolean" || typeof answer.value === "string") return answer.value;
    throw new NoGrade("check", `The check ${name} must return true, false, or a text that says what is wrong.`);
  }

  /** The rules, with the answers of every check that this trace is put to. */
  async answered(trace: Trace, rules: Rules): Promise<Rules> {
    const { testCase, paraphrase } = rules;
    if (!expectationsOf(testCase).some(({ checks }) => checks)) return rules;
    const asked = new Map<string, [Check, JsonObject]>();
    const keyOf = (check: Check, exchange: Exchange, userTurn: number): string => {
      const key = toJson([check, userTurn]);
      asked.set(key, [check, seenBy(exchange, promptAt(testCase, paraphrase, userTurn))]);
      return key;
    };
    gradeTrace(trace, { ...rules, check: (...question) => void keyOf(...question) });
    const answers = new Map<string, Answer>();
    for (const [key, question] of asked) answers.set(key, await this.#gate.run(() => this.#run(...question)));
    return { ...rules, check: (...question) => answers.get(keyOf(...question)) };
  }
}
