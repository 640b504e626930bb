// The suite by dimension: now, and over its runs.
import type { JSX } from "preact";
import { count, percent } from "../../../core/figures.js";
import type { PageData } from "../data.js";
import { Gap, Scope, Scrolling } from "./parts.js";
import { Chart, spanText } from "./pictures.js";

/** The comment's table on its side, which fits a phone. */
function Table({ cells }: { cells: string[][] }): JSX.Element {
  const [titles = [], ...rows] = (cells[0] ?? []).map((_, column) => cells.map((row) => row[column]));
  return (
    <Scrolling label="Cases by dimension">
      <table>
        <thead>
          <tr>
            {titles.map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([title, ...figures]) => (
            <tr>
              <th scope="row">{title}</th>
              {figures.map((figure) => (
                <td>{figure}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

function Charts({ data: { trend, runs } }: { data: PageData }): JSX.Element {
  const known = (rates: (number | null)[]): number[] => rates.filter((rate) => rate !== null);
  // One scale for all, so that the dimensions can be compared.
  const lowest = Math.min(0.9, ...trend.lines.flatMap(({ rates }) => known(rates)));
  const labels = trend.runs.map((run) => runs[run] ?? "");
  const [from, to] = [labels[0], labels.at(-1)].map((label) => label?.split(" ")[0]);
  return (
    <>
      <p class="soft">
        The share of trials with no finding, over the last {count(labels.length, "run")}. Each case counts once.
      </p>
      <div class="charts columns">
        {trend.lines.map(({ title, rates }) => {
          const points = rates.map((rate, index) => ({ rate, title: `${labels[index]}: ${percent(rate ?? 0)}` }));
          return (
            <figure>
              <figcaption>
                <b>{title}</b> <span class="soft">{spanText(known(rates), " → ")}</span>
              </figcaption>
              <Chart
                label={`${title}: from ${spanText(known(rates))}`}
                floor={Math.floor(10 * lowest) / 10}
                points={points}
                from={from}
                to={to}
              />
            </figure>
          );
        })}
      </div>
      {trend.lines.some(({ rates }) => rates.includes(null)) && (
        <Gap why="Runs of an older release do not say which dimension failed, so those lines start later." />
      )}
    </>
  );
}

export function Trend({ data }: { data: PageData }): JSX.Element {
  return (
    <>
      {data.dimensions.length > 0 ? <Table cells={data.dimensions} /> : <Gap why="No trial was graded in this run." />}
      {data.dimensions.length > 0 && <Scope text={data.scopes.table} />}
      {data.slide && <p class="note">{data.slide}</p>}
      {data.trend.gap ? <Gap why={data.trend.gap} /> : <Charts data={data} />}
    </>
  );
}
