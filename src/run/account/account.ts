// What comes after the verdict and its causes: the account of what each edit does.

import { accessTo } from "../../agents/logged.js";
import { type Ask, asking } from "../../author/ask.js";
import type { Baseline } from "../../baseline/types.js";
import type { Account, Effects } from "../../core/account.js";
import type { Definition } from "../../core/agent.js";
import { asksModel } from "../../core/case.js";
import { once, unique } from "../../core/collections.js";
import type { Location } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import { partOf } from "../../edits/hunks.js";
import { editLocator, sourcesOf } from "../../patch/places.js";
import { placeHunks } from "../../patch/sites.js";
import { decideRun } from "../../verdict/decide.js";
import type { Begun, Evidence, Probe } from "../../verdict/probes/probe.js";
import { hasBegun, ofDecisions, ownerOf } from "../../verdict/probes/probe.js";
import type { Workspace } from "../../workspace/workspace.js";
import { mayTryOut, type Setup } from "../begin.js";
import type { Past } from "../resume.js";
import { generalLinesOf } from "../traffic/private.js";
import { ledgerOf } from "../traffic/report.js";
import type { EditEffect } from "./effects.js";
import { traceEffects } from "./effects.js";
import { figuresOf } from "./figures.js";
import { findGains } from "./gains.js";
import { type EditedLine, editedLinesIn, keysOf, withBaseRequests } from "./lines.js";
import { tryOutAll } from "./tryouts.js";
import { saysSomethingNew } from "./write-tryouts.js";

const MOST_LINES = 30;
const LONGEST_TEXT = 400;

const isCompared = (probe: Probe): probe is Begun<Probe> =>
  hasBegun(probe) &&
  probe.head.graded.length > 0 &&
  probe.onBaseline !== undefined &&
  asksModel(probe.scene) &&
  !probe.scene.model &&
  (probe.kind === "decision" || (probe.writtenOn === "head" && !probe.isShared));

const decisionsOf = (probes: readonly Probe[]): string[] => ofDecisions(probes).map(ownerOf);

function idsOf(effects: readonly EditEffect[]): Effects {
  const ofKind = (wanted: EditEffect["kind"]): string[] =>
    unique(effects.flatMap(({ kind, id }) => (kind === wanted ? id : [])));
  return { moves: ofKind("moves"), broken: ofKind("broken"), mended: ofKind("mended") };
}

function locatorIn(
  { suite, watch }: Workspace,
  baseline: Baseline,
): (line: EditedLine) => Promise<Location | undefined> {
  const sources = once(() => sourcesOf(suite, watch.filesRead.read, baseline));
  const roughly = editLocator(suite, sources);
  return async ({ edit, hunks }) => {
    const [placed] = hunks.length > 0 ? placeHunks(hunks.slice(0, 1), suite, await sources()) : [];
    return placed?.location ?? roughly(hunks.length > 0 ? partOf(edit, hunks) : edit);
  };
}

function askerIn(workspace: Workspace, isLate: boolean): (definition: Definition) => Ask {
  const { suite, providers } = workspace;
  return (definition) => {
    const isSuites =
      suite.agent.kind === "model" && definition.provider === suite.agent.provider && !definition.passthrough;
    const ask = asking(definition, workspace, isSuites ? suite.files.access : accessTo(definition, workspace));
    return (system, text) =>
      providers.options.meter.runTrial({ isLate, isWatched: false, isSentOnce: true }, () => ask(system, text));
  };
}

export async function accountOf(
  evidence: Evidence,
  past: Past,
  setup: Setup,
  workspace: Workspace,
): Promise<Account | undefined> {
  const { baseline, options, traffic, earlier } = setup;
  if (!baseline || options.storesBaseline || workspace.signal.aborted) return undefined;
  const sampler = setup.samplerWith(past);
  const decided = decideRun(evidence);
  const probes = await withBaseRequests(evidence.probes.filter(isCompared), sampler);
  const gains = await findGains(
    decided.cases,
    { ...evidence, probes: [...evidence.probes, ...probes] },
    baseline,
    sampler,
  );
  const ofNewCases = gains.flatMap(({ isNew, harm: { seats } }) =>
    isNew ? seats.map(({ probe, head, base }) => ({ ...probe, head, base }) as Probe) : [],
  );
  const compared = [...probes, ...ofNewCases.filter(isCompared)];
  const all = editedLinesIn(compared);
  if (all.length + gains.length === 0) return undefined;
  const effects = await traceEffects(decided, gains, all, { sampler, allowsExperiments: evidence.allowsExperiments });
  const effectsOf = (line: EditedLine): EditEffect[] => effects.filter(({ lines }) => lines.includes(line));
  const lines = all
    .toSorted((a, b) => Math.sign(effectsOf(b).length) - Math.sign(effectsOf(a).length))
    .slice(0, MOST_LINES);

  const general = generalLinesOf(traffic, workspace.suite);
  const shown = (line: EditedLine, side: "before" | "after"): string => general(line.edit, line[side]);
  const unreached = lines.filter(
    (line) => effectsOf(line).length === 0 && saysSomethingNew(line) && shown(line, "after") === line.after,
  );
  const tried = await tryOutAll(
    mayTryOut(setup, workspace) ? unreached.map((line) => ({ ...line, before: shown(line, "before") })) : [],
    { sampler, askerFor: askerIn(workspace, options.maxCost === undefined), earlier: earlier?.account },
  );
  const locate = locatorIn(workspace, baseline);
  const edits = lines.map(async (line) => ({
    id: line.id,
    part: line.edit.part,
    tool: "tool" in line.edit ? line.edit.tool : undefined,
    keys: keysOf(line),
    location: await locate(line),
    before: clip(workspace.secrets.mask(shown(line, "before")), LONGEST_TEXT),
    after: clip(workspace.secrets.mask(shown(line, "after")), LONGEST_TEXT),
    ...figuresOf(line, workspace.providers.options.meter.prices.costOf),
    decisions: decisionsOf(line.probes).length < decisionsOf(compared).length ? decisionsOf(line.probes) : undefined,
    ...idsOf(effectsOf(line)),
    tryouts: tried.tryouts.get(line.id),
  }));
  return {
    edits: await Promise.all(edits),
    leftOut: all.length - lines.length,
    untraced: idsOf(effects.filter((effect) => effect.lines.length === 0)),
    gains: gains.map(({ harm: _, ...gain }) => gain),
    ledgers: tried.scenes.flatMap((scene) => ledgerOf(scene, past.ledger.rowsOf(scene.id))),
  };
}
