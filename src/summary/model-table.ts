import { unique } from "../core/collections.js";
import { percent } from "../core/figures.js";
import { capitalised } from "../report/view.js";
import { dollars } from "../report/words/footer.js";
import type { ModelRate, ModelResult } from "./compare-models.js";

const points = (share: number): string => `${share < 0 ? "−" : "+"}${Math.abs(Math.round(100 * share))}`;
const rateText = (rate: ModelRate | undefined): string =>
  rate ? `${rate.passed}/${rate.cases} (${rate.interval.map(percent).join("–")})` : "–";

function differenceText(rate: ModelRate | undefined): string {
  const { value, interval, withinNoise } = rate?.difference ?? {};
  if (value === undefined || !interval) return "–";
  return `${points(value)} (${interval.map(points).join(" to ")}) ${withinNoise ? "within noise" : value > 0 ? "better" : "worse"}`;
}

export function modelTable(results: readonly ModelResult[]): string[][] {
  const row = (
    title: string,
    cell: (result: ModelResult) => string,
    against: (result: ModelResult) => string = () => "",
  ): string[] => [
    title,
    ...results.flatMap((result, index) => (index === 0 ? [cell(result)] : [cell(result), against(result)])),
  ];
  const measures = unique(results.flatMap(({ rates }) => rates.map(({ measure }) => measure)));
  return [
    row(
      "",
      ({ model }) => model,
      () => `points against ${results[0]?.model}`,
    ),
    ...measures.map((measure) => {
      const rateOf = ({ rates }: ModelResult): ModelRate | undefined => rates.find((rate) => rate.measure === measure);
      return row(
        capitalised(measure),
        (result) => rateText(rateOf(result)),
        (result) => differenceText(rateOf(result)),
      );
    }),
    row("Median latency", ({ medianLatencyMs }) => (medianLatencyMs === null ? "unknown" : `${medianLatencyMs} ms`)),
    row("Cost", ({ usage }) => dollars(usage.costUsd)),
  ];
}
