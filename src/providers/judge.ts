import type { Access, JudgeSpec } from "../core/agent.js";
import { cached } from "../core/collections.js";
import { asObject, asText, type Json, toJson, tryParseJson } from "../core/json.js";
import { JUDGE_INSTRUCTIONS, rulingKey } from "../core/judge.js";
import { asUngraded, NoGrade, type Ruling, type Ungraded } from "../core/trace.js";
import { refuseUnfinished, withoutThinking } from "../wire/common.js";
import type { Providers } from "./providers.js";

/** Only a whole answer counts: a verdict found inside other text could be one that the graded text planted. */
function readRuling(text: string): Ruling | undefined {
  const unfenced = withoutThinking(text).replace(/^```(?:json)?(.*)```$/s, "$1");
  const { pass, reason } = asObject(tryParseJson(unfenced));
  return typeof pass === "boolean" ? { holds: pass, reason: asText(reason) ?? "" } : undefined;
}

function noRuling(why: Ungraded): NoGrade {
  const reason = ["no-key", "budget", "unreadable-ruling"].includes(why.reason) ? why.reason : "judge";
  return new NoGrade(reason, `The judge gave no ruling. ${why.detail}`, why);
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
        throw noRuling(asUngraded(error));
      }),
    );
  }

  async #ask(rubric: string, data: Json): Promise<Ruling> {
    const { spec, access, providers } = this;
    const model = providers.model(spec, access, spec.model);
    const { turn } = await model.ask(
      model.wire.request({ ...spec, system: JUDGE_INSTRUCTIONS, tools: [] }, [
        { role: "user", text: toJson({ rubric, data }) },
      ]),
    );
    refuseUnfinished(turn);
    const ruling = readRuling(turn.text);
    if (!ruling) throw new NoGrade("unreadable-ruling", "Its answer cannot be parsed.", { quote: turn.text });
    return ruling;
  }
}
