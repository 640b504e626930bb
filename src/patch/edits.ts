import { cached, uniqueBy } from "../core/collections.js";
import { type Edit, editKey, editName } from "../core/edit.js";
import type { Location } from "../core/errors.js";
import type { EditResult, Unproven } from "../core/report.js";
import { editTexts } from "../edits/texts.js";
import type { Explanation } from "../verdict/causes/explain.js";

const MOST_UNPROVEN = 20;

/** Gives each edit of a run its name in the report. Where two kinds of request have edits of one name, the second is `NAME#2`. */
export class EditNames {
  #names = new Map<string, string>();
  #counts = new Map<string, number>();

  of = (edit: Edit): string =>
    cached(this.#names, editKey(edit), () => {
      const name = editName(edit);
      const nth = (this.#counts.get(name) ?? 0) + 1;
      this.#counts.set(name, nth);
      return nth === 1 ? name : `${name}#${nth}`;
    });

  explained({ causes, unproven }: Explanation): { causes: string[]; unproven: Unproven | undefined } {
    return {
      causes: causes.map(this.of),
      unproven: unproven && { why: unproven.why, edits: listed(unproven).map(this.of) },
    };
  }
}

const listed = (unproven: Explanation["unproven"]): Edit[] => unproven?.edits.slice(0, MOST_UNPROVEN) ?? [];

/** The causes and the unproven differences, each once, in the order of `explanations`. */
export async function editsOfRun(
  explanations: readonly Explanation[],
  names: EditNames,
  locate: (edit: Edit) => Promise<Location | undefined>,
): Promise<{ edits: EditResult[]; differences?: EditResult[] }> {
  const resultOf = async (edit: Edit): Promise<EditResult> => ({
    name: names.of(edit),
    part: edit.part,
    tool: "tool" in edit ? edit.tool : undefined,
    ...editTexts(edit),
    location: await locate(edit),
  });
  const resultsOf = (edits: Edit[]): Promise<EditResult[]> => Promise.all(uniqueBy(edits, editKey).map(resultOf));
  const edits = await resultsOf(explanations.flatMap(({ causes }) => causes));
  const differences = await resultsOf(explanations.flatMap(({ unproven }) => listed(unproven)));
  return { edits, differences: differences.length > 0 ? differences : undefined };
}
