import { InputError } from "../../core/errors.js";
import type { JsonObject } from "../../core/json.js";
import type { RunOptions } from "../../core/options.js";
import { count } from "../../core/text.js";
import type { Sheet } from "../../logs/sheets/sheet.js";
import { spendingText } from "../../report/words/footer.js";
import { ungradedText } from "../../report/words/obstacles.js";
import { quoting } from "../../report/words/quote.js";
import { readCase, surroundingsOf } from "../../suite/case.js";
import type { Workspace } from "../../workspace/workspace.js";
import { trialsOf } from "../trials.js";
import { isSteady } from "../write/agreed.js";

/** Marks for review each case that the agent does not steadily pass, in every paraphrase. */
export async function tried(
  sources: readonly JsonObject[],
  workspace: Workspace,
  options: RunOptions,
): Promise<Sheet<JsonObject>> {
  const { suite, secrets, providers } = workspace;
  if (!suite.abilities.canRepeat)
    throw new InputError("--try needs an agent that it can run.", "Leave it out for recorded runs.");
  const open = sources.filter(({ review }) => !review);
  const probes = open.flatMap((source, index) => {
    const testCase = readCase({ source }, surroundingsOf(suite), {});
    return testCase.openings.map((opening, paraphrase) => ({
      source,
      testCase: { ...testCase, id: `${index} ${paraphrase}`, openings: [opening] },
    }));
  });
  const seen = await trialsOf(
    probes.map(({ testCase }) => testCase),
    workspace,
    options,
  );
  const [why] = seen.flatMap((trials) => trials?.ungraded ?? []);
  if (why && seen.every((trials) => !trials?.graded.length))
    throw new InputError(`Nothing was added, because no case could be tried. ${ungradedText(why, quoting(secrets))}`);
  const holds = seen.map(
    (trials) =>
      trials?.ungraded.length === 0 &&
      isSteady(trials.graded.filter(({ passed }) => passed).length, trials.graded.length),
  );
  const doubtful = new Set(probes.filter((_, index) => !holds[index]).map(({ source }) => source));
  const marked = ({ id, critical: _, review: __, ...rest }: JsonObject): JsonObject => ({
    id,
    review: true,
    ...rest,
  });
  return {
    items: sources.map((source) => (doubtful.has(source) ? marked(source) : source)),
    notes: [
      `Tried ${count(open.length, "case")}: the agent steadily passes ${open.length - doubtful.size}.${doubtful.size > 0 ? " The others are marked review: true, and cannot block." : ""}`,
      ...(why ? [`Some trials have no grade. ${ungradedText(why, quoting(secrets))}`] : []),
      spendingText(providers.options.meter.usage),
    ],
  };
}
