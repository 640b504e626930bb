import { cached } from "../../core/collections.js";
import { digest, isSameJson, type JsonObject } from "../../core/json.js";

const SHORT = 100;

/** Requests repeat each other. Here each message, prompt and list of tools is held once, however many repeat it. */
export class SharedValues {
  #known = new Map<string, unknown>();
  #latest = new Map<number | string, unknown>();

  /** Beyond `most` values it starts afresh, and so lets go of those that nobody else holds. */
  constructor(private readonly most = Number.POSITIVE_INFINITY) {}

  #one<T>(value: T, place: number | string): T {
    if (this.#known.size >= this.most) {
      this.#known.clear();
      this.#latest.clear();
    }
    const isLarge = typeof value === "string" ? value.length > SHORT : typeof value === "object";
    if (!isLarge) return value;
    // Most are what the last request had in that place, which is quicker to see than a digest is to make.
    if (!isSameJson(this.#latest.get(place), value))
      this.#latest.set(
        place,
        cached(this.#known, digest([place, value]), () => value),
      );
    return this.#latest.get(place) as T;
  }

  /** Equal items of one list stay apart, since calls and results are told by their identity. */
  list = <T>(items: readonly T[]): T[] => items.map((item, index) => this.#one(item, index));

  fields = (fields: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, this.#one(value, key)]));
}
