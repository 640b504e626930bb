// Which tool was taken for which.
import type { JSX } from "preact";
import { sum, unique } from "../../../core/collections.js";
import { count, percent } from "../../../core/figures.js";
import type { MixUps as Data, MixUp } from "../data.js";
import { narrowing } from "./address.js";
import { Gap, Paged, Scrolling } from "./parts.js";
import { Bar } from "./pictures.js";

const FIRST_ROWS = 50;

function Row({ row, only, most }: { row: MixUp; only?: "expected" | "called"; most?: number }): JSX.Element {
  const { expected, called, cases, weight } = row;
  return (
    <div class="mix-up">
      <a {...narrowing({ expected, called })}>
        <code>{row[only ?? "called"]}</code>
        {!only && [" in place of ", <code>{expected}</code>]}
      </a>
      <span class="soft">
        {count(cases, "case")}
        {weight < cases && `, in ${percent(weight / cases)} of trials`}
      </span>
      {most && <Bar share={weight / most} />}
    </div>
  );
}

function Cell({ expected, called, weight, total }: Omit<MixUp, "cases"> & { total: number }): JSX.Element {
  if (weight === 0) return <td />;
  const text = weight / total < 0.005 ? "<1%" : percent(weight / total);
  return (
    <td class={expected === called ? "right" : "wrong"} style={{ "--heat": percent(0.08 + (0.27 * weight) / total) }}>
      {expected === called ? text : <a {...narrowing({ expected, called })}>{text}</a>}
    </td>
  );
}

function Grid({ grid }: Required<Pick<Data, "grid">>): JSX.Element {
  return (
    <Scrolling label="First calls as a grid">
      <table class="heat small">
        <caption class="soft">Of the trials that expect a row's tool, the share that call each column's</caption>
        <thead>
          <tr>
            <td class="soft">expected ↓ called →</td>
            {grid.called.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {grid.expected.map((expected, row) => (
            <tr>
              <th scope="row">{expected}</th>
              {grid.weights[row]?.map((weight, column, all) => (
                <Cell expected={expected} weight={weight} called={grid.called[column] ?? ""} total={sum(all)} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrolling>
  );
}

export function MixUps({ lists, grid, gap }: Data): JSX.Element {
  if (gap) return <Gap why={gap} />;
  const weights = unique(lists.flatMap(({ rows }) => rows.map(({ weight }) => weight)));
  // Bars that are all alike say nothing.
  const most = weights.length > 1 ? Math.max(...weights) : undefined;
  return (
    <>
      <p class="soft">In the first turn of each trial. A case counts by the share of its trials that went that way.</p>
      {lists.map(({ title, only, rows }) => (
        <div key={title}>
          <h3>
            {title} <span class="soft">{rows.length}</span>
          </h3>
          <Paged items={rows} first={FIRST_ROWS} noun="mix-up" class="columns">
            {(row) => <Row row={row} only={only} most={most} />}
          </Paged>
        </div>
      ))}
      {grid && <Grid grid={grid} />}
    </>
  );
}
