// The commands that a report offers. Each has to work as it is pasted, where the report is read.
import type { Break } from "../core/break.js";
import { TRAFFIC } from "../core/decision.js";
import { SCHEMA_ID } from "../core/group.js";
import type { Report } from "../core/report.js";
import type { MovedDecision } from "../core/traffic-report.js";
import { shortened } from "./view.js";

/** How the reader starts routecheck. */
export interface Starting {
  /** Its words. By default the installed command. */
  program?: string[];
}

/** Without --yes, npx asks first. Without --allow-git, npm 12 refuses a package from git. */
export const npxFromGit = (source: string): string[] => ["npx", "--yes", "--allow-git=root", source];

export const quoted = (word: string): string =>
  /^(?!#)[\w@%+=:,./#-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const commandLine = ({ program = ["routecheck"] }: Starting, ...words: string[]): string =>
  [...program, ...words].map(quoted).join(" ");

const suiteArgument = ({ suite }: Report): string[] => (suite.path === "cases/suite.yaml" ? [] : [suite.path]);

/** `file` is written as the shell is to read it. */
export const updateCommandLine = (report: Report, file: string, starting: Starting): string =>
  [commandLine(starting, "update"), file, ...suiteArgument(report).map(quoted)].join(" ");

/** The command that makes a case of a decision. */
export const addCommandLine = (report: Report, { id, location }: MovedDecision, starting: Starting = {}): string =>
  commandLine(
    starting,
    "add",
    location.file,
    "--decision",
    id,
    ...suiteArgument(report).flatMap((path) => ["--suite", path]),
  );

/** The command that runs one case or tag again, or else the whole suite. */
export function reproduction(report: Report, only: string | undefined, starting: Starting = {}): string {
  const { baseline, failOn, overrides: { model, trials, effort } = {} } = report;
  const values = {
    only: only?.startsWith(SCHEMA_ID) ? undefined : only,
    baseline: baseline?.ref && shortened(baseline.ref, 12),
    "fail-on": failOn === "any" && failOn,
    model,
    trials,
    effort,
  };
  const flags = Object.entries(values).flatMap(([name, value]) => (value ? [`--${name}`, String(value)] : []));
  return commandLine(starting, "run", ...suiteArgument(report), ...flags);
}

/** What --only takes to run just this break again. Undefined where that takes the whole suite. */
export function selectorOf(item: Break): string | undefined {
  if (item.kind === "case") return item.id;
  if (item.kind === "move") return TRAFFIC;
  return item.of.kind === "tag" ? item.of.name : undefined;
}
