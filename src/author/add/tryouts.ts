// The requests that a model wrote for a change's edits, as cases.
import type { AccountedEdit, Tryout } from "../../core/account.js";
import { InputError } from "../../core/errors.js";
import { digest, type JsonObject } from "../../core/json.js";
import type { Suite } from "../../core/suite.js";
import { readReport } from "../../store/file.js";
import { displayPath } from "../../system/files/names.js";

/** Where the edit should apply, a case expects what the edit is for. In a near miss, it expects what main did. */
function expectationOf(
  { applies, seen }: Required<Pick<Tryout, "applies" | "seen">>,
  { tryouts }: AccountedEdit,
): JsonObject {
  const { kind, act = "" } = tryouts?.behaviour ?? {};
  const isTool = /^[\w-]+$/.test(act);
  if (!applies) return kind === "into" && isTool && !seen.base.shows ? { never: [act] } : { calls: seen.base.tools };
  if (kind === "into" && isTool) return { calls: [act] };
  return kind === "out-of" && isTool ? { never: [act] } : { calls: seen.head.tools };
}

export function casesOfTryouts(file: string, suite: Suite): JsonObject[] {
  const cases = (readReport(file).account?.edits ?? []).flatMap((edit) =>
    (edit.tryouts?.requests ?? []).flatMap(({ applies, text, after, seen }) => {
      if (!seen) return [];
      const opening = after ? { messages: [...after.messages, { role: "user", content: text }] } : { prompt: text };
      const id = `${applies ? "applies" : "near-miss"}-${digest(text).slice(0, 6)}`;
      return {
        id,
        ...opening,
        critical: false,
        tags: ["model-written"],
        turns: 1,
        expect: expectationOf({ applies, seen }, edit),
      };
    }),
  );
  if (cases.length === 0)
    throw new InputError(
      "this report has no model-written requests.",
      "Give the report of a run that shows some.",
      displayPath(file),
    );
  return cases.filter(({ id }) => !suite.cases.some((known) => known.id === id));
}
