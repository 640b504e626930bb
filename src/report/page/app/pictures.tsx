// Each picture has its figures beside it or as its name, so none needs to be seen.
import type { JSX } from "preact";
import { count, percent } from "../../../core/figures.js";
import { wilson } from "../../../core/interval.js";
import type { LossData, SideData } from "../data.js";

const at = (share: number): string => `${100 * Math.min(1, Math.max(0, share))}%`;

/** A value and its interval, on a track from 0 to 1. */
function Whisker({ value, interval: [low = 0, high = 0] }: { value: number; interval: number[] }): JSX.Element {
  return (
    <span class="whisker">
      <span class="range" style={{ left: at(low), width: at(high - Math.max(0, low)) }} />
      <span class="dot" style={{ left: at(value) }} />
    </span>
  );
}

export function rateText({ passed, trials }: SideData): string {
  return `${passed}/${trials}, ${percent(passed / trials)} (${wilson(passed, trials).map(percent).join(" to ")})`;
}

export const Rate = ({ side: { passed, trials } }: { side: SideData }): JSX.Element => (
  <Whisker value={passed / trials} interval={wilson(passed, trials)} />
);

export const Bar = ({ share }: { share: number }): JSX.Element => <span class="bar" style={{ width: at(share) }} />;

export function LossPicture({ loss, baseName }: { loss: LossData; baseName: string }): JSX.Element {
  const { size, interval, worse, better } = loss;
  const end = Math.min(1, Math.max(0.1, Math.ceil(10 * (interval[1] ?? 1)) / 10));
  const most = Math.max(worse, better);
  return (
    <div class="figures">
      <span>Passes lost</span>
      <span class="bad">
        <Whisker value={size / end} interval={interval.map((share) => share / end)} />
        <span class="axis">
          <span>no loss</span>
          <span>{count(Math.round(100 * end), "point")}</span>
        </span>
      </span>
      <span>{count(Math.round(100 * size), "point")}</span>
      <span>Failed only here</span>
      <span class="bad">
        <Bar share={worse / most} />
      </span>
      <span>{count(worse, "pair")}</span>
      <span>Failed only on {baseName}</span>
      <span class="soft">
        <Bar share={better / most} />
      </span>
      <span>{count(better, "pair")}</span>
    </div>
  );
}

/** A line's ends, and any dip or peak that they would hide. */
export function spanText(rates: readonly number[], to = " to "): string {
  const first = rates[0];
  const last = rates.at(-1);
  if (first === undefined || last === undefined) return "unknown";
  const ends = [first, last].map(percent);
  const extremes = Object.entries({ lowest: Math.min(...rates), highest: Math.max(...rates) });
  const hidden = extremes.filter(([, rate]) => !ends.includes(percent(rate)));
  return [ends.join(to), ...hidden.map(([name, rate]) => `${name} ${percent(rate)}`)].join(", ");
}

export interface Point {
  rate: number | null;
  /** Shown under the pointer. A small line has none. */
  title?: string;
  /** A rule is drawn before it. */
  isBreak?: boolean;
  /** The rate fell or rose here. */
  isMarked?: boolean;
}

interface LineProps {
  points: readonly Point[];
  label: string;
  /** The rate at the lower edge. */
  floor?: number;
}

export function Line({ points, label, floor = 0 }: LineProps): JSX.Element {
  const x = (index: number): number => (100 * index) / (points.length - 1);
  const y = (rate: number): number => (100 * (1 - rate)) / (1 - floor);
  const strokes = points.map(({ rate }, index) =>
    rate === null ? "" : `${(points[index - 1]?.rate ?? null) === null ? "M" : "L"}${x(index)} ${y(rate)}`,
  );
  const breaks = points.map(({ isBreak }, index) => (isBreak && index > 0 ? `M${x(index - 0.5)} 0V100` : ""));
  return (
    <svg class="line" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label={label}>
      {!points[0]?.title && <title>{label}</title>}
      <path class="frame" d="M0 0H100M0 100H100" />
      <path class="break" d={breaks.join("")} />
      <path d={strokes.join("")} />
      {points.map(
        ({ rate, title }, index) =>
          rate !== null &&
          (title || index === points.length - 1) && (
            <path class="point" d={`M${x(index)} ${y(rate)}h0`}>
              {title && <title>{title}</title>}
            </path>
          ),
      )}
      {points.map(
        ({ rate, isMarked }, index) => isMarked && <path class="marked" d={`M${x(index)} ${y(rate ?? 0)}h0`} />,
      )}
    </svg>
  );
}

/** A line with its axes. */
export function Chart({ from, to, ...line }: LineProps & { from?: string; to?: string }): JSX.Element {
  return (
    <div class="chart">
      <span class="scale">
        <span>100%</span>
        <span>{percent(line.floor ?? 0)}</span>
      </span>
      <Line {...line} />
      <span class="axis">
        <span>{from}</span>
        <span>{to}</span>
      </span>
    </div>
  );
}
