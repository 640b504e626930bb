// A decision of the traffic as a case, which then guards whatever the logs and main come to say.
import { InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { Secrets } from "../../core/secrets.js";
import type { Suite } from "../../core/suite.js";
import { displayPath } from "../../system/files/names.js";
import { findDecision } from "../../traffic/decisions.js";
import { namesInLogs } from "../../traffic/turns.js";
import { writeChatMessage } from "../../wire/openai/chat.js";
import { callsOfTurn, scrubbed, writingFor } from "../write/from-trace.js";

export async function caseOfDecision(
  files: readonly string[],
  { decision, id = `decision-${decision}` }: { decision: string; id?: string },
  suite: Suite,
  secrets: Secrets,
): Promise<JsonObject> {
  if (suite.cases.some((testCase) => testCase.id === id))
    throw new InputError(`The suite already has a case "${id}".`, "To add it again, give another --id.");
  const place = files.map(displayPath).join(", ");
  const found = await findDecision(files, decision, namesInLogs(suite.contracts, suite.agent.tools));
  if (!found) throw new InputError(`there is no decision ${decision} here.`, "Give the log that the run read.", place);
  const { opening, logged } = found;
  if (!logged) throw new InputError("this prompt has no logged answer to expect.", "Use routecheck record.", place);
  const said = opening.map(({ text }) => text).join("\n");
  return {
    id,
    messages: scrubbed(opening.map(writeChatMessage), secrets),
    turns: 1,
    expect: { calls: callsOfTurn(logged, said, writingFor(suite, secrets)) },
  };
}
