import { Document, isPair, isScalar, visit } from "yaml";
import { toJson } from "../../core/json.js";

const LONGEST_LINE = 100;
/** What stands under these keys is data about one call. */
const OF_A_CALL = ["calls", "mocks"];

/** YAML as a person would write it: a list of plain values, a short call and a short mock each on one line. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, node) {
      node.flow = node.items.every(
        (item) => typeof (item as { value?: unknown }).value === "string" && String(item).length < 60,
      );
    },
    Map(_, node, path) {
      const key = path.findIndex(
        (part) => isPair(part) && isScalar(part.key) && OF_A_CALL.includes(String(part.key.value)),
      );
      const text = key >= 0 && key < path.length - 1 ? toJson(node.toJSON()) : undefined;
      node.flow = text !== undefined && text.length <= LONGEST_LINE && !text.includes("\\n");
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
