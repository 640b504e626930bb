// Which row of the ledger some trials belong in.

import type { Prepared } from "../agents/types.js";
import { asksModel } from "../core/case.js";
import { remembered, uniqueBy } from "../core/collections.js";
import type { Edit } from "../core/edit.js";
import { stopsOf } from "../core/identity.js";
import { asList, digest, toJson } from "../core/json.js";
import type { Reading } from "../core/reading.js";
import { defaultsOf } from "../core/tool.js";
import { roughDefinition, undated } from "../core/volatile.js";
import { placesInLanguage } from "../grade/acts/languages.js";
import type { Row } from "../ledger/ledger.js";
import type { Probe, Side } from "../verdict/probes/probe.js";
import { ownerOf } from "../verdict/probes/probe.js";

/** The trials that are in no test of pairs, and those that the baseline's report holds. */
export const SCREEN = "screen";
export const STORED = "stored";

export const keyFor = ({ key }: Probe, ...parts: string[]): string => toJson([...key, ...parts]);

const readingKey = remembered((reading: Reading): unknown[] => {
  const defaults = uniqueBy(reading.tools, ({ name }) => name).flatMap((tool) => Object.entries(defaultsOf(tool)));
  const parts = [...placesInLanguage(reading), ...(reading.never ?? []), ...defaults];
  return parts.length > 0 ? [digest(parts)] : [];
});

/** A private decision's trials are stored as moves, which cannot be read again in another way. */
const readingOf = (probe: Probe): unknown[] =>
  probe.kind === "decision" && probe.decision.isPrivate ? readingKey(probe.reading) : [];

/** Agents with equal inputs read the same trials, which costs less and cannot differ by chance. */
export function rowFor(probe: Probe, prepared: Partial<Prepared>, side: Side, test: string): Row {
  const { inputs, offered, dependsOnCode, definition, settle, inputsWith, command } = prepared;
  const { scene } = probe;
  const owner = ownerOf(probe);
  if (!inputs) return { owner, side, test, inputs: keyFor(probe), isKept: false };
  const rough = definition && settle && inputsWith?.(roughDefinition(settle(definition), undated));
  const rest = [...stopsOf(scene, dependsOnCode), ...asList(command), ...readingOf(probe)];
  return {
    owner,
    // Two programs that send the same request may still differ in how often they crash.
    side: offered || dependsOnCode ? side : "either",
    test,
    inputs: [inputs, ...rest],
    looseInputs: rough && [rough, ...rest],
    isOfCode: dependsOnCode || undefined,
    // Those cost nothing, and are there to run real tools.
    isKept: asksModel(scene),
  };
}

/** A case and its guard each have experiments of their own. */
export function variantRow(probe: Probe, head: Prepared, undone: readonly Edit[], test: string): Row {
  const row = rowFor(probe, head, "head", keyFor(probe, test));
  return { ...row, inputs: [row.inputs, undone], looseInputs: row.looseInputs && [row.looseInputs, undated(undone)] };
}
