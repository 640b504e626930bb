import type { CaseResult, WordedFinding } from "../../core/report.js";
import { failedDimensions, outOf } from "../view.js";

export function labelsOf(result: CaseResult): string[] {
  const { status, change, critical, unconfirmed } = result;
  const kind =
    status === "regressed" ? [] : [status === "weakened" || change === "new" ? `${status} (${change})` : status];
  return [
    ...kind,
    ...failedDimensions(result),
    ...(critical ? ["critical"] : []),
    ...(unconfirmed ? ["unconfirmed"] : []),
  ];
}

export function evidenceText(result: CaseResult, name: string): string {
  if (result.head.trials === 0) return "";
  const { head, base, rewritten, status } = result;
  const subject = status === "weakened" ? `As ${name} wrote it, it` : "It";
  return [
    base
      ? `${subject} passed ${outOf(base)} trials on ${name}, and ${outOf(head)} here.`
      : `${subject} passed ${outOf(head)} trials.`,
    rewritten && `As the change has it, it passed ${outOf(rewritten)}.`,
    result.unconfirmed && "No more trials could be had to confirm it.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** The case's words and findings in the user turn at which it goes wrong. What comes later mostly follows from that. */
export function atFault({ lead, prompt, findings }: CaseResult): { prompt: string; findings: WordedFinding[] } {
  return {
    prompt: lead?.prompt ?? (lead?.userTurn && lead.userTurn > 1 ? "" : prompt),
    findings: findings.filter(({ userTurn }) => !lead || userTurn === lead.userTurn),
  };
}
