import type { Definition } from "../../core/agent.js";
import type { Edit } from "../../core/edit.js";
import { digest, mapLeaves, toJson } from "../../core/json.js";
import { roughly, settled } from "../../core/volatile.js";
import { editsBetween } from "../../edits/between.js";
import { editTexts } from "../../edits/texts.js";
import { quotingOthers } from "../../report/words/quote.js";
import { varyingText } from "../../report/words/varying.js";
import type { Workspace } from "../../workspace/workspace.js";

const TIMES = /\d:\d\d[\d:.]*/g;

/** Watches whether the agent sends the same first request each time that it is started. */
export class Repeats {
  #byCase = new Map<string, Definition>();
  /** How many starts have sent each request, whatever their prompts. */
  #times = new Map<string, number>();
  #hasVaried = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly hasClock: boolean,
  ) {}

  #shapeOf(sent: Definition, prompt: string): string {
    const { frame, ...rest } = settled(sent, this.workspace.volatility);
    return digest([rest, mapLeaves(frame, (leaf) => (typeof leaf === "string" ? leaf.replace(prompt, "") : leaf))]);
  }

  /** `key` is equal for starts that were given the same. */
  note(key: string, sent: Definition, prompt: string, isPrivate = false): void {
    const { volatility, notes, secrets } = this.workspace;
    const shape = this.#shapeOf(sent, prompt);
    this.#times.set(shape, (this.#times.get(shape) ?? 0) + 1);
    const now = settled(sent, volatility);
    const first = this.#byCase.get(key);
    if (!first) this.#byCase.set(key, now);
    if (!first || toJson(first) === toJson(now)) return;

    this.#hasVaried = true;
    // An id is known by its varying, and spoils no reuse. A time may not have moved on between two starts.
    const isOnlyId = (edit: Edit): boolean => {
      const { before, after } = editTexts(edit);
      return roughly(before) === roughly(after) && String(before.match(TIMES)) === String(after.match(TIMES));
    };
    const edit = editsBetween(first, now).find((found) => !isOnlyId(found));
    if (!edit || volatility.wasTold) return;
    volatility.wasTold = true;
    notes.push(
      varyingText(edit, secrets.mask(editTexts(edit)), this.hasClock, quotingOthers(this.workspace, isPrivate)),
    );
  }

  /** Whether this request may stand for the one that another start would send. */
  repeats(sent: Definition, prompt: string): boolean {
    return !this.#hasVaried && (this.#times.get(this.#shapeOf(sent, prompt)) ?? 0) > 1;
  }
}
