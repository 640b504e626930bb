// Inspect's logs. Each epoch of a sample is one run.
import { asObject, isObject, type JsonObject, mapLeaves, objectsIn, omit, own, valueAt } from "../../core/json.js";
import { type RequestFields, requestFieldsIn } from "../requests/read.js";
import { caseIn, type Exported } from "./export.js";

const ATTACHMENT = "attachment://";

function runOf(sample: JsonObject): Exported {
  const record = {
    ...omit(sample, ["messages", "events", "events_data", "attachments"]),
    case: sample.case ?? caseIn(sample.metadata) ?? sample.id,
  };
  if (isObject(sample.error))
    return { record, gap: "Inspect ended this sample with an error, so its run is not whole." };
  const resolved = (leaf: unknown): unknown =>
    typeof leaf === "string" && leaf.startsWith(ATTACHMENT)
      ? (own(asObject(sample.attachments), leaf.slice(ATTACHMENT.length)) ?? leaf)
      : leaf;
  const asked = objectsIn(sample.events).filter(({ event }) => event === "model");
  const requestFor = ({ id }: JsonObject): RequestFields | undefined => {
    const event = id && asked.find(({ output }) => valueAt(output, ["choices", 0, "message", "id"]) === id);
    if (!event) return undefined;
    const fields = mapLeaves(requestFieldsIn({ ...asObject(event.config), ...event }), resolved);
    return {
      fields,
      items: objectsIn(event.input).length > 0 ? mapLeaves(objectsIn(event.input), resolved) : undefined,
    };
  };
  const turns = objectsIn(sample.messages).filter(({ role }) => role === "assistant");
  return { record: { ...record, messages: mapLeaves(sample.messages, resolved) }, requests: turns.map(requestFor) };
}

/** Undefined for a record that is neither a log nor a sample. */
export function inspectRunsIn(record: JsonObject): Exported[] | undefined {
  if (isObject(record.eval) && Array.isArray(record.samples)) return objectsIn(record.samples).map(runOf);
  const isSample = record.epoch !== undefined && record.target !== undefined && Array.isArray(record.messages);
  return isSample ? [runOf(record)] : undefined;
}
