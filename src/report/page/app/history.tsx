// A case's pass rate over its runs.
import type { JSX } from "preact";
import { count, percent } from "../../../core/figures.js";
import type { CaseData } from "../data.js";
import { Chart, Line } from "./pictures.js";

function historyText({ history }: CaseData): string {
  const rates = history.map(([passed, trials]) => percent(passed / trials));
  return `Pass rate in its last ${count(history.length, "run")}: from ${rates[0]} to ${rates.at(-1)}`;
}

export function History({ item, runs }: { item: CaseData; runs: string[] }): JSX.Element {
  const { history, passRate } = item;
  const points = history.map(([passed, trials, run, inputsChanged]) => ({
    rate: passed / trials,
    title: `${runs[run]}: ${passed}/${trials}`,
    isBreak: inputsChanged === 1,
  }));
  const labels = history.map(([, , run]) => runs[run]);
  return (
    <figure class="history">
      <figcaption>
        <b>Its last {count(history.length, "run")}</b>{" "}
        <span class="soft">
          {passRate} {points.slice(1).some(({ isBreak }) => isBreak) && "A dashed line marks a change of inputs."}
        </span>
      </figcaption>
      <Chart points={points} label={historyText(item)} from={labels[0]} to={labels.at(-1)} />
    </figure>
  );
}

export function SmallHistory({ item }: { item: CaseData }): JSX.Element {
  return (
    <Line points={item.history.map(([passed, trials]) => ({ rate: passed / trials }))} label={historyText(item)} />
  );
}
