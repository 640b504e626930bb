// A case's pass rate over its runs.
import type { JSX } from "preact";
import { count } from "../../../core/figures.js";
import type { CaseData, Course } from "../data.js";
import { COURSES } from "./courses.js";
import { Chart, Line, spanText } from "./pictures.js";

const courseText = ({ kind, text }: Course): string => `${COURSES[kind].title}: ${text}.`;

function historyText({ history, course }: CaseData): string {
  const rates = history.map(([passed, trials]) => passed / trials);
  const failing = rates.filter((rate) => rate < 1).length;
  const text = `Pass rate in its last ${count(history.length, "run")}: from ${spanText(rates)}.`;
  return [text, `Runs with failures: ${failing}.`, ...(course ? [courseText(course)] : [])].join(" ");
}

export function History({ item, runs }: { item: CaseData; runs: string[] }): JSX.Element {
  const { history, passRate, course } = item;
  const points = history.map(([passed, trials, run, inputsChanged], index) => ({
    rate: passed / trials,
    title: `${runs[run]}: ${passed}/${trials}`,
    isBreak: inputsChanged === 1,
    isMarked: index === course?.at,
  }));
  const labels = history.map(([, , run]) => runs[run]);
  return (
    <figure class="history">
      <figcaption>
        <b>Its last {count(history.length, "run")}</b>{" "}
        <span class="soft">
          {passRate} {points.slice(1).some(({ isBreak }) => isBreak) && "A dashed line marks a change of inputs."}
        </span>
        {course && (
          <p class={COURSES[course.kind].tone}>
            {courseText(course)} {course.at !== undefined && "The large dot marks that run."}
          </p>
        )}
      </figcaption>
      <Chart points={points} label={historyText(item)} from={labels[0]} to={labels.at(-1)} />
    </figure>
  );
}

export function SmallHistory({ item }: { item: CaseData }): JSX.Element {
  const { history, course } = item;
  const points = history.map(([passed, trials], index) => ({ rate: passed / trials, isMarked: index === course?.at }));
  return <Line points={points} label={historyText(item)} />;
}
