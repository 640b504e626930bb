import type { CaseResult, Report } from "../../core/report.js";
import { isUndecided } from "../../core/status.js";
import { sectionsOf } from "../outline.js";
import { costLine, summaryLines } from "../summary.js";
import { dimensionTable } from "../table.js";
import * as view from "../view.js";
import { accountLines } from "../words/account.js";
import { consumptionText } from "../words/consumption.js";
import { footerText } from "../words/footer.js";
import { headline } from "../words/headline.js";
import { ruledOutText, trendLines } from "../words/outlook.js";
import { trafficText } from "../words/traffic.js";
import { caseData } from "./case.js";
import { scopesOf } from "./counts.js";
import { coursesOf } from "./course.js";
import type { CaseData, PageData } from "./data.js";
import { trafficData } from "./decisions.js";
import { groupOf, harmlessGroup } from "./groups.js";
import { nextOf, noticesOf, type PageOptions } from "./notices.js";
import { Paths } from "./paths.js";
import { mixUpsOf, toolsOf } from "./tools.js";
import { RunLabels, trendOf } from "./trend.js";

function remarksOf(report: Report): string[] {
  const { summary } = report;
  // With nothing accepted or no price known, the line would say only that.
  const cost = summary?.cost.perAcceptedRunUsd ? costLine(summary) : undefined;
  const figures = summaryLines(report).filter((line) => !summary || line !== costLine(summary));
  // These name only a few cases, and the page lists all.
  const trends = trendLines(summary?.trends);
  const remarks = view.remarks(report).filter((line) => !trends.includes(line));
  return [consumptionText(report), ...remarks, ...figures, cost].filter((line) => line !== undefined);
}

function sublineOf(report: Report): string {
  const { suite, shard, baseline } = report;
  const name = shard ? `${suite.path}, shard ${shard.index} of ${shard.total}` : suite.path;
  return [name, baseline ? `against ${baseline.label}` : "no baseline", footerText(report)].join(" · ");
}

export function pageData(report: Report, options: PageOptions): PageData {
  const { verdict, suite } = report;
  const cases = view.worstFirst(report.cases);
  const sections = sectionsOf(report);
  const grouped = new Set(sections.flatMap(({ leading, others }) => [...leading, ...others]));
  const courses = coursesOf(report);
  // A removed or a sliding case may pass, and would then be lost among the rest.
  const weightOf = (result: CaseResult): number =>
    isUndecided(result) ? 2 : Number(view.stopsGuarding(result) || courses.get(result.id)?.kind === "sliding");
  const present = cases.filter(({ change }) => change !== "removed");
  const others = cases.filter((result) => !grouped.has(result)).sort((a, b) => weightOf(b) - weightOf(a));
  const runs = new RunLabels();
  const sources = new Map(suite.cases.map(({ source }) => [String(source.id), source]));
  const shared = { paths: new Paths(suite.redacted === true), runs, sources, courses, program: options.program };
  const dataOf = (result: CaseResult): CaseData => caseData(report, result, shared);
  const noCases =
    report.cases.length > 0 ? "All cases are holdouts, which are shown only as a total." : "No case was run.";
  return {
    verdict,
    headline: headline(report),
    subline: sublineOf(report),
    baseName: view.baseName(report),
    ruledOut:
      [ruledOutText(report), trafficText(report, view.baseName(report), String)].filter(Boolean).join(" ") || undefined,
    account: accountLines(report, { name: String, text: String }),
    ...trafficData(report),
    notices: noticesOf(report, options),
    groups: [
      ...sections.map((section) => groupOf(report, section, dataOf, options)),
      ...harmlessGroup(report, options),
    ],
    next: nextOf(report, options),
    others: others.map(dataOf),
    noCases: cases.length === 0 ? noCases : undefined,
    dimensions: dimensionTable(report),
    trend: trendOf(present, runs),
    slide: trendLines({ sliding: [], risen: [], flaky: [], suite: report.summary?.trends?.suite })[0],
    runs: runs.labels,
    mixUps: mixUpsOf(present),
    tools: toolsOf(report, present),
    remarks: remarksOf(report),
    scopes: scopesOf(report),
    isTrafficOnly: report.cases.length === 0 && report.traffic !== undefined,
  };
}
