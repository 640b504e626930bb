// The edits that no compared trial carried: those in a request that was not compared, and those in the repository.

import type { Definition } from "../../core/agent.js";
import { uniqueBy } from "../../core/collections.js";
import { type Edit, editKey, editName } from "../../core/edit.js";
import type { Location } from "../../core/errors.js";
import type { Lack } from "../../core/lack.js";
import { findTool } from "../../core/tool.js";
import { roughDefinition, settled, type Volatility } from "../../core/volatile.js";
import { editsBetween } from "../../edits/between.js";
import { isSentence, type Phrase, phraseOf, type Rewording } from "../../edits/phrases.js";
import { piecesOf } from "../../edits/text-changes.js";
import { editsConditions } from "../../patch/holes.js";
import { displayPath } from "../../system/files/names.js";
import { phrasesInLogs } from "../../traffic/texts.js";
import { FEWEST_TELLING_WORDS, marksOf, type Sending, sentAmong, toolsSentIn } from "../../verdict/results/sent.js";
import type { ChangedText } from "../changed-texts.js";
import type { OpenTraffic } from "./open.js";

/** In a file that is not known to be the agent's, a shorter sentence may stand in the logs by chance. */
const FEWEST_WORDS_ELSEWHERE = 6;
const SENTENCES_OF_PROMPT = 20;
const WORST_FIRST = ["logged", "sent", "unlogged", "cases-only", "never-sent"];

/** The edits that show in `others`, and that the `compared` requests had no place for. */
export function uncarriedEdits(
  others: readonly Sending[],
  compared: readonly Sending[],
  volatility: Volatility,
): Edit[] {
  const rough = (sent: Definition): Definition => roughDefinition(settled(sent, volatility));
  const edits = others.flatMap(({ base: [theirs], head: [ours] }) => {
    if (!theirs || !ours) return [];
    // One start of each side cannot tell an edited number from a date.
    const certain = editsBetween(rough(theirs), rough(ours)).map(editName);
    return editsBetween(theirs, ours).filter((edit) => certain.includes(editName(edit)));
  });
  const offered = compared.flatMap(toolsSentIn);
  const isCarried = (edit: Edit): boolean =>
    "tool" in edit ? findTool(offered, edit.tool) !== undefined : compared.length > 0;
  return uniqueBy(edits, editKey).filter((edit) => !isCarried(edit));
}

const marksIn = ({ use }: ChangedText, rewording: Rewording): Phrase[] =>
  marksOf(rewording).filter(({ words }) => use === "read" || words >= FEWEST_WORDS_ELSEWHERE);

type Known = (Lack & { kind: "edit" })["known"];

/** What the logs are seen to hold, and to lack. */
interface Logged {
  phrases: ReadonlySet<Phrase>;
  holdsPrompt: boolean;
  hasOtherAgents: boolean;
}

async function readLogs(
  texts: readonly ChangedText[],
  { logs, greeted, survey, stakes, decisions }: OpenTraffic,
): Promise<Logged> {
  const marks = texts.flatMap((text) => text.unreplayed.flatMap((rewording) => marksIn(text, rewording)));
  const ofPrompt = piecesOf((greeted.base ?? greeted.head)?.system ?? "")
    .map(({ words }) => phraseOf(words))
    .filter(({ words }) => words >= FEWEST_TELLING_WORDS)
    .slice(0, SENTENCES_OF_PROMPT);
  // Most changes are sent whole, and the logs are then not read again.
  const isAskedOf = marks.length > 0 || texts.some(({ use, unsent }) => use === "read" && unsent.length > 0);
  const phrases = await phrasesInLogs(isAskedOf ? logs.map(({ file }) => file) : [], [...marks, ...ofPrompt]);
  // A write that no decision makes is behind something too, such as a handoff that is not known for one.
  const hasHiddenWrite = stakes.toReach.some((tool) => !survey.called.has(tool));
  return {
    phrases,
    holdsPrompt: decisions.some(({ request }) => request) || ofPrompt.some((phrase) => phrases.has(phrase)),
    hasOtherAgents: hasHiddenWrite || survey.leftOut.some(({ why }) => why === "other-agent" || why === "sub-agent"),
  };
}

/** Where logs do not hold what the model was told, their silence about a prompt's text proves nothing. */
function mayBeUnlogged({ use, kind, isPartlySent }: ChangedText, { holdsPrompt, hasOtherAgents }: Logged): boolean {
  if (hasOtherAgents) return use === "read" || (use !== "none" && kind !== "unknown");
  return use === "read" && !holdsPrompt && (kind === "prose" || isPartlySent);
}

function knownOf(
  text: ChangedText,
  rewording: ChangedText["unsent"][number],
  logged: Logged,
  sentElsewhere: readonly Rewording[],
): Known | "never-sent" | undefined {
  const isSentByCase = !text.unsent.includes(rewording);
  if (marksIn(text, rewording).some((mark) => logged.phrases.has(mark))) return isSentByCase ? "cases-only" : "logged";
  if (isSentByCase || !isSentence(rewording)) return undefined;
  if (sentElsewhere.includes(rewording)) return "sent";
  // A new condition may let it through for some customer of the logs.
  if (text.use === "read" && editsConditions(text.before, text.after)) return "logged";
  if (mayBeUnlogged(text, logged)) return "unlogged";
  const isAgents = text.use === "read" || (text.use === "may-read" && text.kind !== "unknown");
  return isAgents ? "never-sent" : undefined;
}

export interface UnsentTexts {
  lacks: Lack[];
  /** Sentences in the agent's files that no request and no log shows. */
  neverSent: Location[];
}

/** `others` are the requests that were seen and not compared. */
export async function unsentTexts(
  texts: readonly ChangedText[],
  others: readonly Sending[],
  traffic: OpenTraffic,
): Promise<UnsentTexts> {
  const logged = await readLogs(texts, traffic);
  const sentElsewhere = sentAmong(
    texts.flatMap(({ unsent }) => unsent),
    others,
  );
  const all = texts.flatMap((text) =>
    text.unreplayed.flatMap((rewording) => {
      const known = knownOf(text, rewording, logged, sentElsewhere);
      return known ? { name: text.path, location: rewording.location, known } : [];
    }),
  );
  const ofHoles = traffic.unfilled.flatMap((location) => {
    const text = texts.find(({ file }) => displayPath(file) === location.file);
    return text ? { name: text.path, location, known: "logged" as const } : [];
  });
  // A line is named once, for the worst that is known of it.
  const lines = uniqueBy(
    [...ofHoles, ...all].toSorted((a, b) => WORST_FIRST.indexOf(a.known) - WORST_FIRST.indexOf(b.known)),
    ({ name, location }) => `${name}:${location.line}`,
  ).sort((a, b) => a.location.line - b.location.line);
  return {
    lacks: lines.flatMap(({ known, ...line }) => (known === "never-sent" ? [] : { kind: "edit", known, ...line })),
    neverSent: lines.flatMap(({ known, location }) => (known === "never-sent" ? location : [])),
  };
}
