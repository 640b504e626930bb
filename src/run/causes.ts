import type { Definition } from "../core/agent.js";
import { cached } from "../core/collections.js";
import type { Location } from "../core/errors.js";
import type { CaseResult, EditResult } from "../core/report.js";
import type { Meter } from "../providers/meter.js";
import { findAddedText } from "../system/code.js";
import { locate } from "../system/locate.js";
import { isModulePath } from "../system/modules.js";
import { findCause } from "../verdict/cause.js";
import { type Edit, editsBetween } from "../verdict/edits.js";
import { tally } from "../verdict/sampler.js";
import type { RunContext } from "./context.js";
import type { Outcome } from "./paraphrase.js";
import { forgiving, liveSequence, Trials } from "./trials.js";

const MOST_CALLS = 2000;

export interface Explanation {
  edits: EditResult[];
  experiment?: CaseResult["experiment"];
}

function placeOf({ suite }: RunContext, edit: Edit): Location | undefined {
  const where = suite.files.places.get(edit.name);
  if (!where || suite.files.program || isModulePath(where.file))
    return findAddedText(
      suite.files.code,
      edit.before,
      edit.name.endsWith("description") || edit.name === "system" ? edit.after : "",
    );
  const location = locate(where);
  if (where.path.length > 0) return location;
  const before = edit.before.split("\n");
  return {
    ...location,
    line:
      Math.max(
        0,
        edit.after.split("\n").findIndex((line, index) => line !== before[index]),
      ) + 1,
    column: 1,
  };
}

/** Names the causes of a run's regressions, within a cap on calls of its own. */
export function causeFinder(context: RunContext, meter: Meter): (outcome: Outcome) => Promise<Explanation> {
  const lastCall = meter.usage.modelCalls + MOST_CALLS;
  const newNames = new Map([...context.oldNames].map(([name, was]) => [was, name]));
  let lastGuilty: string[] = [];

  return async ({ subject, baseSubject, head, base, decision, contest, paraphrase }) => {
    const [now, old] = [subject.definition, baseSubject?.definition];
    if (!now || !old || !base || decision.kind !== "worse") return { edits: [] };
    const edits = editsBetween(
      { ...old, tools: old.tools.map((tool) => ({ ...tool, name: newNames.get(tool.name) ?? tool.name })) },
      now,
    );
    const named = (guilty: Edit[]): EditResult[] =>
      guilty.map((edit) => ({
        name: edit.name,
        before: edit.before,
        after: edit.after,
        location: placeOf(context, edit),
      }));
    // With one edit, the two sides' trials are the experiment.
    if (edits.length === 1 && newNames.size === 0) return { edits: named(edits) };
    if (edits.length === 0 || context.trials !== undefined) return { edits: [] };

    const { testCase } = contest;
    const arms = new Map<string, Promise<Trials | undefined>>();
    const openArm = async (made: readonly Edit[]): Promise<Trials | undefined> => {
      const undone = edits.filter((edit) => !made.includes(edit));
      const definition = undone.reduce((mixed: Definition, edit) => edit.undo(mixed), now);
      const owner =
        !now.frame && undone.some((edit) => edit.name === "model") ? await context.baseline?.agent() : context.agent;
      const mixed = owner?.replay?.(definition, testCase, paraphrase);
      const rules = { testCase, paraphrase, tools: definition.tools };
      return (
        mixed &&
        Trials.of(
          mixed,
          (play) => forgiving(liveSequence(play, context)),
          (trace) => context.grade(trace, rules, contest.asWrittenOn),
        )
      );
    };
    const experiment = async (made: readonly Edit[], more: number): Promise<boolean[] | undefined> => {
      const arm = await cached(arms, edits.map((edit) => Number(made.includes(edit))).join(""), () => openArm(made));
      if (meter.usage.modelCalls + more > lastCall || !(await arm?.fill?.(arm.seen.length + more))) return undefined;
      return arm?.seen.slice(-more).map((observation) => observation[decision.event]);
    };

    const suspects = edits.filter((edit) => lastGuilty.includes(edit.name));
    const cause = await findCause(
      edits,
      tally(head.seen, decision.event),
      tally(base.seen, decision.event),
      experiment,
      suspects,
    );
    if (!cause) return { edits: [], experiment: "unsettled" };
    lastGuilty = cause.guilty.map((edit) => edit.name);
    const { trials, events } = cause.restored;
    return { edits: named(cause.guilty), experiment: { trials, passed: trials - events } };
  };
}
