// The traffic's decisions, whether they moved or not, and what they cover.

import { unique } from "../../core/collections.js";
import { count } from "../../core/figures.js";
import type { Report } from "../../core/report.js";
import { wordsShown } from "../../core/status.js";
import { clip } from "../../core/text.js";
import type { ChosenDecision, MovedDecision } from "../../core/traffic-report.js";
import { addCommandLine, type Starting } from "../commands.js";
import { outlineLines, turnLines } from "../diff.js";
import * as view from "../view.js";
import { decisionPlace, moveEvidence } from "../words/traffic.js";
import type { DecisionCoverage, DecisionData } from "./data.js";
import { MINIMAL } from "./paths.js";

const UNTRACKED =
  "Git does not track this log, so its words are shown only on a page that is made on your own machine.";

const whyNoWords = ({ suite }: Report): string => (suite.redacted ? `${MINIMAL} no words.` : UNTRACKED);

function factsOf(
  { account }: Report,
  decision: Omit<ChosenDecision, "status">,
): Pick<DecisionData, "id" | "place" | "agent" | "tools" | "edits"> {
  const { id, agent, base = [], head } = decision;
  const edits = head ? (account?.edits ?? []).filter(({ decisions }) => decisions?.includes(id) ?? true) : [];
  return {
    id,
    place: decisionPlace(decision),
    agent,
    tools: unique([...base, ...(head ?? [])].map(({ tool }) => tool)),
    edits: edits.map((edit) => edit.id),
  };
}

export function movedData(
  report: Report,
  decision: MovedDecision,
  ofMove: Pick<DecisionData, "bearing" | "title" | "dimension">,
  starting: Starting,
): DecisionData {
  const words = wordsShown(decision);
  const wordsOf = (side: "base" | "head"): string[] => {
    const reply = words?.[side].exchanges[0]?.reply;
    return reply && decision[side].length === 0 ? [`Replies: ${reply}`] : turnLines(decision, side);
  };
  const cut = words?.omitted ? `The log has ${count(words.omitted, "earlier message")} too.` : undefined;
  return {
    ...factsOf(report, decision),
    ...ofMove,
    status: "moved",
    evidence: moveEvidence([decision], view.baseName(report)),
    said: words?.said.map(({ role, text }) => ({ kind: role, text })) ?? [],
    base: wordsOf("base"),
    head: wordsOf("head"),
    gap: words ? cut : whyNoWords(report),
    command: decision.isLogged ? addCommandLine(report, decision, starting) : undefined,
  };
}

function chosenData(report: Report, decision: ChosenDecision): DecisionData {
  const { status, base, head, privatePrompt, prompt = privatePrompt } = decision;
  return {
    ...factsOf(report, decision),
    bearing: status === "undecided" ? "undecided" : "clear",
    status,
    said: prompt ? [{ kind: "user", text: prompt }] : [],
    base: base ? outlineLines(base) : [],
    head: head ? outlineLines(head) : [],
    gap: prompt === undefined ? whyNoWords(report) : "Only the user's last words are kept of it.",
  };
}

export function trafficData(report: Report): { decisions: DecisionData[]; coverage: DecisionCoverage[] } {
  const { chosen = [], unseen = [] } = report.traffic ?? {};
  const compared = chosen.filter(({ base, head }) => base && head).map((decision) => factsOf(report, decision));
  const rowsOf = (
    key: "tools" | "agent" | "edits",
    named: [value: string, label: string][],
  ): DecisionCoverage["rows"] =>
    named.map(([value, label]) => ({
      value,
      label,
      decisions: compared.filter((decision) => [decision[key]].flat().includes(value)).length,
    }));
  const asTheyAre = (names: string[]): [string, string][] => unique(names).map((name) => [name, name]);
  const edits = (report.account?.edits ?? []).map(({ id, part, tool, location, before, after }): [string, string] => [
    id,
    `${location ? view.locationText(location) : (tool ?? part)} ${clip(after || before, 60)}`,
  ]);
  const coverage: DecisionCoverage[] = [
    {
      title: "Tools",
      filter: "tool",
      rows: rowsOf("tools", asTheyAre([...compared.flatMap(({ tools }) => tools), ...unseen])),
    },
    {
      title: "Agents",
      filter: "agent",
      rows: rowsOf("agent", asTheyAre(compared.flatMap(({ agent }) => agent ?? []))),
    },
    { title: "Edits", filter: "edit", rows: rowsOf("edits", edits) },
  ];
  return {
    decisions: chosen
      .filter(({ status }) => status !== "moved")
      .sort((a, b) => Number(a.status === "alike") - Number(b.status === "alike"))
      .map((decision) => chosenData(report, decision)),
    coverage: compared.length > 0 ? coverage.filter(({ rows }) => rows.length > 0) : [],
  };
}
