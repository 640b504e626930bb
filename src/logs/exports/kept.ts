// A provider may keep a conversation, so that a request holds only what is new. The earlier requests hold the rest.
import { DataError } from "../../core/errors.js";
import { asObject, asText, isObject, type Json, type JsonObject, omit } from "../../core/json.js";

export interface KeptPiece {
  fields: JsonObject;
  items: Json[];
  answered: Json[];
  answerId?: string;
  /** The id of the answer that it goes on from. */
  follows?: string;
  /** In Anthropic's threads the prompt and the tools are kept too. */
  isThread?: boolean;
  /** The key under which it names something that no log holds. */
  unseen?: string;
}

export function keptFor(body: JsonObject): Pick<KeptPiece, "follows" | "isThread" | "unseen"> {
  const inThread = asText(asObject(body.thread).previous_message_id);
  return {
    follows: asText(body.previous_response_id) ?? inThread,
    isThread: inThread !== undefined,
    unseen: isObject(body.prompt) ? "prompt" : ["conversation", "cachedContent"].find((key) => body[key]),
  };
}

/** Such a request can be graded, but not sent again. `items` are those of the whole request. */
export function refuseUnseen({ unseen }: KeptPiece, items: readonly Json[]): void {
  const key = items.some((item) => asObject(item).type === "item_reference") ? "item_reference" : unseen;
  if (key) throw new DataError(`The provider keeps part of this request under "${key}", so it is not logged.`, "");
}

const LOST = "This request goes on from a response that the provider keeps, and that is not in the logs.";

export class KeptByProvider {
  #answers = new Map<string | undefined, KeptPiece>();
  #items = new Map<Json | undefined, Json>();

  add(piece: KeptPiece): void {
    if (piece.answerId) this.#answers.set(piece.answerId, piece);
    for (const item of piece.answered) if (asObject(item).id) this.#items.set(asObject(item).id, item);
  }

  #resolved(item: Json): Json {
    const { type, id } = asObject(item);
    return (type === "item_reference" && this.#items.get(id)) || item;
  }

  /** The request as the model saw it. */
  whole(piece: KeptPiece): Pick<KeptPiece, "fields" | "items"> {
    // A set is walked as it grows, and ends where answers follow each other in a circle.
    const pieces = new Set([piece]);
    for (const { follows } of pieces) {
      const earlier = follows === undefined ? piece : this.#answers.get(follows);
      if (!earlier) throw new DataError(LOST, "");
      pieces.add(earlier);
    }
    const earlier = [...pieces].slice(1).reverse();
    const { system, tools } = (piece.isThread && earlier[0]?.fields) || piece.fields;
    return {
      fields: { ...omit(piece.fields, ["previous_response_id"]), system, tools },
      items: [...earlier.flatMap(({ items, answered }) => [...items, ...answered]), ...piece.items].map((item) =>
        this.#resolved(item),
      ),
    };
  }
}
