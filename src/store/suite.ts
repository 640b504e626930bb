import { relative } from "node:path";
import { withFields } from "../core/collections.js";
import { effortNamed, USUAL_EFFORT } from "../core/effort.js";
import { DataError } from "../core/errors.js";
import { caseDigest } from "../core/identity.js";
import { omit } from "../core/json.js";
import type { StoredSuite } from "../core/report.js";
import type { Suite } from "../core/suite.js";
import { abilitiesOf } from "../suite/abilities.js";
import { criticalByDefault, readCase, surroundingsOf } from "../suite/case.js";
import { readContracts } from "../suite/mocks.js";
import { readPrices } from "../suite/model.js";
import { readTraffic } from "../suite/traffic.js";
import { withSlashes } from "../system/files/names.js";

export const storedPath = ({ file }: Pick<Suite, "file">, cwd: string): string => withSlashes(relative(cwd, file));

export function storeSuite({ file, agent, judge, shared, cases, minimal }: Suite, cwd: string): StoredSuite {
  const stored = cases.map((testCase) => {
    const { source, id, aside, filled, openings, tools, instructions } = testCase;
    const critical = testCase.critical || aside?.suspends === true;
    // Numbers that stood for text are stored as that text.
    const prompt = source.prompt === undefined ? undefined : openings.map((opening) => opening[0]?.text ?? "");
    return {
      source: withFields(omit(source, ["tools"]), { ...(filled && { mocks: filled.mocks }), id, critical, prompt }),
      tools,
      instructions,
      digest: minimal ? caseDigest(testCase) : undefined,
    };
  });
  return { path: storedPath({ file }, cwd), agent, judge, shared, cases: stored, redacted: minimal || undefined };
}

export function restoreSuite({ path, agent, judge, shared, cases, redacted }: StoredSuite): Suite {
  const contracts = readContracts(shared.contracts, {});
  const around = { ...surroundingsOf({ contracts, shared }), criticalByDefault: criticalByDefault(cases) };
  const restored = cases.flatMap((written) => {
    try {
      return [{ ...readCase(written, around, {}), digest: written.digest }];
    } catch (error) {
      // Redaction can leave a case with nothing to expect.
      if (redacted && error instanceof DataError) return [];
      throw error;
    }
  });
  return {
    file: path,
    agent,
    abilities: abilitiesOf(agent),
    judge,
    cases: restored,
    traffic: readTraffic(shared.traffic),
    contracts,
    never: around.never ?? [],
    prices: readPrices(shared.prices),
    minimal: redacted === true,
    effort: effortNamed(shared.effort) ?? USUAL_EFFORT,
    shared,
  };
}
