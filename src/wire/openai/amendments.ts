// Compatible servers disagree about an earlier turn: one demands a field that the next refuses. A model's name does not
// tell which of them is behind a gateway, but its refusal does.
import { type JsonObject, objectsIn, omit } from "../../core/json.js";
import { FOREIGN_SIGNATURE, NO_SIGNATURE } from "../sent-back.js";
import type { Amendment } from "../types.js";

export const withThoughtSignature = (call: JsonObject, signature: string): JsonObject => ({
  ...call,
  extra_content: { google: { thought_signature: signature } },
});

const withCalls = (turn: JsonObject, change: (call: JsonObject, index: number) => JsonObject): JsonObject =>
  turn.tool_calls ? { ...turn, tool_calls: objectsIn(turn.tool_calls).map(change) } : turn;

const refusing = (field: string): RegExp =>
  new RegExp(`^(?=.*${field})(?=.*(unsupported|unknown|unrecognized|not (permitted|allowed)|extra_forbidden))`, "is");

export const chatAmendments: Amendment[] = [
  {
    sign: /missing.{0,20}thought.?signature/i,
    amend: (turn) =>
      withCalls(turn, (call, index) =>
        index > 0 || call.extra_content ? call : withThoughtSignature(call, NO_SIGNATURE),
      ),
  },
  {
    sign: FOREIGN_SIGNATURE,
    amend: (turn) => withCalls(turn, (call) => (call.extra_content ? withThoughtSignature(call, NO_SIGNATURE) : call)),
  },
  {
    sign: /missing.{0,5}reasoning_content|reasoning_content.{0,40}(missing|passed back)/i,
    amend: (turn) => ({ ...turn, reasoning_content: turn.reasoning_content || "(not recorded)" }),
  },
  { sign: refusing("reasoning_content"), amend: (turn) => omit(turn, ["reasoning_content"]) },
  { sign: refusing("extra_content"), amend: (turn) => withCalls(turn, (call) => omit(call, ["extra_content"])) },
];
