import type { Access, JudgeSpec } from "../core/agent.js";
import { cached } from "../core/collections.js";
import { asObject, asText, type Json, toJson, tryParseJson } from "../core/json.js";
import { JUDGE_INSTRUCTIONS, rulingKey } from "../core/judge.js";
import { clip } from "../core/text.js";
import { NoGrade, type Ruling } from "../core/trace.js";
import { refuseUnfinished } from "../wire/common.js";
import type { Providers } from "./providers.js";

/** Only a whole answer counts: a verdict found inside other text could be one that the graded text planted. */
function readRuling(text: string): Ruling | undefined {
  const answer = asObject(
    tryParseJson(
      text
        .replace(/^\s*<think>.*?<\/think>/s, "")
        .trim()
        .replace(/^```(?:json)?(.*)```$/s, "$1"),
    ),
  );
  return typeof answer.pass === "boolean"
    ? { holds: answer.pass, reason: clip(asText(answer.reason) ?? "", 300) }
    : undefined;
}

export class Judge {
  #rulings = new Map<string, Promise<Ruling>>();

  constructor(
    readonly spec: JudgeSpec,
    private readonly access: Access,
    private readonly providers: Providers,
  ) {}

  rule(rubric: string, data: Json): Promise<Ruling> {
    const key = rulingKey(this.spec, rubric, data);
    return cached(this.#rulings, key, () =>
      this.#ask(rubric, data).catch((error) => {
        this.#rulings.delete(key);
        throw error instanceof NoGrade
          ? new NoGrade(error.reason === "no-key" ? "no-key" : "judge", `The judge gave no ruling. ${error.message}`)
          : error;
      }),
    );
  }

  async #ask(rubric: string, data: Json): Promise<Ruling> {
    const { spec, access, providers } = this;
    const lacking = providers.lacksKey(spec, access);
    if (lacking) throw new NoGrade(lacking.reason, lacking.detail);
    const model = providers.model(spec, access, spec.model);
    const { turn } = await model.ask(
      model.wire.request({ ...spec, system: JUDGE_INSTRUCTIONS, tools: [] }, [
        { role: "user", text: toJson({ rubric, data }) },
      ]),
    );
    refuseUnfinished(turn);
    const ruling = readRuling(turn.text);
    if (!ruling) throw new NoGrade("judge", `Its answer cannot be parsed: ${clip(turn.text, 120)}`);
    return ruling;
  }
}
