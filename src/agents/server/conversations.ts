import { toJson } from "../../core/json.js";
import { textOfItem } from "../../wire/common.js";
import { historyOf, isUsers } from "../../wire/request.js";
import type { Start } from "../code/runner.js";
import { STOPPED_REPLY } from "../intercept/conversation.js";
import type { ModelRequest } from "../intercept/router.js";

const timesIn = (texts: readonly string[], sought: string): number => texts.filter((text) => text === sought).length;

/** Tells whether a server lets one trial's conversation into another. */
export class Conversations {
  #earlier = new Set<string>();
  /** What the server says as the user by itself, such as examples, and how often it repeats a prompt. */
  #habits?: { texts: string[]; copies: number };

  /** Whose conversation a trial's first request holds. */
  ownerOf({ provider, body }: ModelRequest, { prompt, earlier }: Start): "own" | "earlier" | "both" {
    const history = historyOf(provider.api, body);
    const said = history.filter(isUsers).map((item) => textOfItem(item).trim());
    const current = prompt.trim();
    const own = [current, ...earlier.flatMap(({ role, text }) => (role === "user" ? text.trim() : []))];
    this.#habits ??= {
      texts: said.filter((text, index) => !own.includes(text) || said.indexOf(text) < index),
      copies: Math.max(1, timesIn(said, current)),
    };
    const { texts, copies } = this.#habits;
    const isLeftOver = (text: string): boolean =>
      this.#earlier.has(text) && timesIn(said, text) > timesIn(own, text) * copies + timesIn(texts, text);
    if (!said.some(isLeftOver) && !toJson(history).includes(STOPPED_REPLY)) return "own";
    return said.some((text) => text.includes(current)) ? "both" : "earlier";
  }

  end(prompts: readonly string[]): void {
    for (const prompt of prompts) this.#earlier.add(prompt.trim());
  }
}
