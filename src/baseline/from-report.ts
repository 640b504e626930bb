import { dirname } from "node:path";
import { type LoadedAndStarted, storedAgent } from "../agents/stored.js";
import { once } from "../core/collections.js";
import { InputError } from "../core/errors.js";
import type { Report, StoredTrials } from "../core/report.js";
import { MASK } from "../core/secrets.js";
import { isUngraded, type Ungraded, ungraded } from "../core/trace.js";
import { withoutTranscript } from "../core/transcript.js";
import { trustIn } from "../ledger/trust.js";
import type { Unmasked } from "../store/masking.js";
import { mapTraces } from "../store/paths.js";
import { restoreSuite } from "../store/suite.js";
import { changedSince } from "../store/used-files.js";
import { abilitiesOf } from "../suite/abilities.js";
import type { Fetching } from "./fetch.js";
import { fromGit } from "./from-commit.js";
import { type Title, Unusable } from "./from-files.js";
import { openStoredRun } from "./stored-run.js";
import type { Baseline } from "./types.js";

async function loadItsCommit(
  title: Title,
  { commit }: Report,
  fetching: Fetching,
): Promise<(Baseline & LoadedAndStarted) | Ungraded> {
  if (!commit) return ungraded("unprepared", "Its report names no commit to run it from.");
  try {
    return await fromGit(title, commit, fetching);
  } catch (error) {
    if (!(error instanceof Unusable || error instanceof InputError)) throw error;
    return ungraded("unprepared", "Its commit cannot be run.", { quote: error.message.split("\n")[0] });
  }
}

/** A mask in a transcript does no harm, since that is only shown. */
const gradedIn = (samples: readonly StoredTrials[]): StoredTrials[] => mapTraces(samples, withoutTranscript);

/** Why a report cannot stand for its commit, and how to get one that can. */
function shortcomingOf({ report, isDamaged, missing }: Unmasked): InputError | undefined {
  const { canRepeat } = abilitiesOf(report.suite.agent);
  if (report.suite.redacted && canRepeat)
    return new InputError(
      "The baseline report was written under privacy: minimal, so it holds no prompts to run again.",
      "Give a git ref as the baseline.",
    );
  // Trials that are masked can be sampled again, but recorded ones cannot.
  const isWhole =
    !isDamaged(report.suite) && (canRepeat || !isDamaged(report.cases.map(({ samples }) => gradedIn(samples))));
  // An older report does not tell its masks from a user's own text, so with no commit it is taken as it is.
  if (isWhole || (!report.masked && !report.commit)) return undefined;
  return new InputError(
    `The baseline report needs the value that ${missing.join(" and ")} had when it was written, which it does not store.`,
    "Set the same value, or give a git ref as the baseline.",
  );
}

/** A stored report as the baseline. One that does not hold all that it ran gives way to its commit. */
export async function fromReport(title: Title, stored: Report, fetching: Fetching): Promise<Baseline> {
  const { workspace } = fetching;
  const dir = dirname(workspace.suite.file);
  const opened = openStoredRun(stored, workspace);
  const { report, isDamaged, hasSameSettings } = opened;
  const shortcoming = shortcomingOf(opened);
  if (shortcoming && !report.commit) throw shortcoming;
  const histories = new Map(report.cases.map((result) => [result.id, result.history]));
  const past = {
    histories,
    effort: report.effort,
    sources: report.sources,
    requests: isDamaged(report.steps) ? undefined : report.steps,
  };
  const { canRepeat, canRunBaseline } = abilitiesOf(report.suite.agent);
  // Only the two workflows can tell whether the difference bears on this run.
  const needsCommit = shortcoming || (!hasSameSettings && canRepeat && canRunBaseline);
  if (needsCommit && report.commit) return { ...(await fromGit(title, report.commit, fetching)), ...past };

  if (isDamaged(report.suite))
    workspace.notes.push(
      `The baseline report holds ${MASK} where its suite had a secret, so it may differ from what it ran. Write it again.`,
    );

  const suite = restoreSuite(report.suite);
  const hasSameCode = hasSameSettings && opened.hasSameFiles === true;
  // Recordings cannot be made again, so they stand as they are.
  const whole = (trials: StoredTrials): StoredTrials =>
    canRepeat && trustIn({ hasSameCode, hasSameSettings, isDamaged: isDamaged(gradedIn([trials])) }) === "none"
      ? { prompt: trials.prompt, traces: [] }
      : trials;
  const samples = new Map(report.cases.map((result) => [result.id, result.samples.map(whole)]));
  const { usedFiles, commit } = report;
  const mayBorrowCode = hasSameCode && (Boolean(usedFiles?.length) || !commit);
  const itsCommit = once(() => loadItsCommit(title, report, fetching));
  const agent = storedAgent({ suite, samples, mayBorrowCode, loadCommit: itsCommit }, workspace);
  const changedCode = async (): Promise<string[] | undefined> => {
    const stored = usedFiles ? changedSince(usedFiles, dir, workspace.env) : undefined;
    if (stored) return stored;
    const loaded = await itsCommit();
    return isUngraded(loaded) ? undefined : loaded.changedCode();
  };
  const folder = async (): Promise<string | undefined> => {
    const loaded = await itsCommit();
    return isUngraded(loaded) ? undefined : loaded.folder();
  };
  const known = { suite, samples, usedFiles, hasSameCode, hasSameSettings, trackedLogs: report.traffic?.tracked };
  return { commit, ...title, ...past, ...known, changedCode, folder, agent };
}
