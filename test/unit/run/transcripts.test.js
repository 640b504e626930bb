import { expect, test } from "vitest";
import { LIMITS } from "../../../src/core/limits.js";
import { Secrets } from "../../../src/core/secrets.js";
import { EditNames } from "../../../src/patch/edits.js";
import { quoting } from "../../../src/report/words/quote.js";
import { storeCases } from "../../../src/run/reporting/case.js";
import { caseOf, runWith } from "../../support/in-process.js";

test("where a report has room for one conversation, the case that fails gets it", async () => {
  const text = "x".repeat(0.6 * LIMITS.transcriptCharacters);
  const { results } = await runWith({
    head: {
      suite: { cases: [caseOf("sound"), caseOf("broken")] },
      plays: (prompt) => (prompt === "broken" ? "f" : "p"),
      trace: { transcript: { said: [{ role: "user", text, step: 0 }] } },
    },
  });
  const storing = { quote: quoting(new Secrets()), names: new EditNames(), rowsOf: () => [], stamp: {} };
  const kept = storeCases(results, storing).map(({ id, samples }) => [
    id,
    samples[0].traces.filter(({ transcript }) => transcript).length,
  ]);
  expect(kept).toEqual([
    ["sound", 0],
    ["broken", 1],
  ]);
});
