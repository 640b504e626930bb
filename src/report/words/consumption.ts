import type { Report, Shift } from "../../core/report.js";

const whole = (amount: number): string => Math.round(amount).toLocaleString("en-US");
const tenths = (amount: number): string => amount.toFixed(1);
const perThousand = (amount: number): string => `$${(1000 * amount).toFixed(amount < 0.0001 ? 3 : 2)}`;

export function shiftText(shift: Shift | undefined, unit: string, figure: (amount: number) => string): string[] {
  if (!shift) return [];
  const { base, head, estimated } = shift;
  const change = `${head < base ? "−" : "+"}${Math.round((100 * Math.abs(head - base)) / base)}%`;
  return [`${estimated ? "about " : ""}${figure(base)} → ${figure(head)} ${unit} (${change})`];
}

/** What the change does to the tokens, calls and dollars that the agent takes. */
export function consumptionText({ summary }: Report): string | undefined {
  const { inputTokens, modelCalls, costUsd } = summary?.useChange ?? {};
  const shifts = [
    ...shiftText(inputTokens, "input tokens a request", whole),
    ...shiftText(modelCalls, "model calls a case", tenths),
    ...shiftText(costUsd, "for 1,000 cases", perThousand),
  ];
  return shifts.length > 0 ? `The agent's running cost changes: ${shifts.join("; ")}.` : undefined;
}
