// What a pass of the traffic lacks, and the ways to get it.

import { unique } from "../../core/collections.js";
import type { Decision, Sort } from "../../core/decision.js";
import type { Location } from "../../core/errors.js";
import { asList, asObject, toJson } from "../../core/json.js";
import type { Lack } from "../../core/lack.js";
import type { Report } from "../../core/report.js";
import { openGaps } from "../../core/status.js";
import { clip, count, firstFew } from "../../core/text.js";
import { placesText } from "../view.js";
import { leftOutText } from "./traffic.js";

const MOST_NAMED = 6;

export const neverSentText = (locations: readonly Location[]): string =>
  `Never sent: the text that is edited at ${placesText(locations)}. No request and no log shows it. If a model is told it, add a case or logs in which it is.`;

const ADD_A_CASE = "Name the agent in the suite if it has none, or add a case in which the agent sends it.";

const EDITS: Record<(Lack & { kind: "edit" })["known"], string> = {
  logged: `The logs hold that text, and the replay could not put the edit into it, as when it changes a hole, moves text to a file that nothing names, or the logs are too old. ${ADD_A_CASE}`,
  "cases-only": "The logs hold that text, so what it does in those conversations was not seen.",
  tool: "It adds or drops a tool, and only the program can show which requests offer that. Name the agent in the suite.",
  sent: "The agent sends it, but in none of these conversations. Add logs or a case in which it does.",
  unlogged: `The logs do not show all that the model was told, so they may have had it. ${ADD_A_CASE}`,
};

/** `same` are in one file. */
export function editsText(same: readonly [Lack & { kind: "edit" }, ...(Lack & { kind: "edit" })[]]): string {
  const [{ name, known }] = same;
  const places = placesText(same.flatMap(({ location }) => location ?? []));
  const carriers = known === "cases-only" ? "Only cases" : "No compared request";
  return `${carriers} carried the edit ${places ? `at ${places}` : `to ${name}`}. ${EDITS[known]}`;
}

function sortText(sort: Sort): string {
  if (!("tool" in sort)) return sort.turn === "reply" ? "reply" : "prompt with no answer";
  return sort.turn === "call"
    ? `call of ${sort.tool}`
    : `${sort.turn === "reply-before" ? "reply" : "call"} before ${sort.tool}`;
}

export const LOG_REQUESTS = "log whole requests, as routecheck capture does.";

const LEFT_OUT_REMEDIES = {
  "other-agent": `List the handoff under agent.passthrough, or ${LOG_REQUESTS}`,
  "sub-agent": "Log whole requests, as routecheck capture does.",
  "no-request": `Name an agent in the suite, or ${LOG_REQUESTS}`,
  "no-tools": `Name an agent in the suite, or ${LOG_REQUESTS}`,
  "other-tools":
    "Give logs that this agent made with its present tools, or give a renamed tool its old name under was.",
  incomplete: "Log the result of every call.",
  unreadable: "Mend those records.",
};

/** `refusal` is why the provider took no decision, and `mayQuote` allows the words of logs that git does not track. */
export function lackText(
  lack: Exclude<Lack, { kind: "edit" }>,
  base: string,
  refusal: string,
  mayQuote: boolean,
): string {
  switch (lack.kind) {
    case "write-left-out":
      return `The logs call ${lack.tool}, and no such decision is left: ${leftOutText(lack.leftOut, mayQuote)}. ${LEFT_OUT_REMEDIES[lack.leftOut.why]}`;
    case "write-refused":
      return `The logs call ${lack.tool}, and every such decision was refused. ${refusal}`;
    case "write-withdrawn":
      return `The change no longer offers ${lack.tool}, and the model calls it all the same. Offer it again, or take it out of the prompt too.`;
    case "write-unreached": {
      const did = lack.instead.length > 0 ? `It called ${firstFew(lack.instead, MOST_NAMED)}` : "It only replied";
      const remedy =
        lack.instead.length > 0 ? "If that is a step that does not count, list it under ignore. Or give" : "Give";
      return `The logs call ${lack.tool}, and ${base} never did in ${count(lack.trials, "trial")} of those decisions. ${did}. ${remedy} newer logs, or ${LOG_REQUESTS}`;
    }
    case "refused": {
      const whole = lack.whole.length > 0 ? `, among them every ${firstFew(lack.whole.map(sortText), MOST_NAMED)}` : "";
      return `Neither side got an answer in ${lack.refused} of ${count(lack.chosen, "chosen decision")}${whole}. ${refusal}`;
    }
    case "unreadable":
    case "outdated":
      return `No decision calls ${firstFew(lack.writes, MOST_NAMED)}, and there are ${leftOutText(lack.leftOut, mayQuote)}. ${LEFT_OUT_REMEDIES[lack.leftOut.why]}`;
    case "path":
      return lack.files === 0
        ? `No file matches ${lack.pattern} under traffic. Correct the path, or fetch those logs before this step.`
        : `Nothing in the ${count(lack.files, "file")} of ${lack.pattern} under traffic can be replayed. Mend those logs, or take the path out.`;
  }
}

const inYaml = (text: string): string => (/^[\w./][\w./*:-]*(?<!:)$/.test(text) ? text : toJson(text));
const listed = (texts: readonly string[]): string => `[${texts.map(inYaml).join(", ")}]`;

/** The suite's `traffic` with this run's gaps as known ones. */
function knownLine(report: Report): string {
  const { logs, blocks, known } = asObject(report.suite.shared.traffic);
  const ids = unique([...asList(known ?? []).map(String), ...openGaps(report).map(({ id }) => id)]);
  const keys = [`logs: ${listed(asList(logs ?? []).map(String))}`, ...(blocks === "any" ? ["blocks: any"] : [])];
  return `traffic: { ${keys.join(", ")}, known: ${listed(ids)} }`;
}

export interface GapWords {
  lines: string[];
  /** How to say that they are known, and the line that does. */
  remedy: string;
  known: string;
}

export function gapWords(report: Report): GapWords | undefined {
  const gaps = openGaps(report);
  if (gaps.length === 0) return undefined;
  const countsAll = report.traffic?.blocksOn === "unnamed" && gaps.some(({ id }) => id.startsWith("write:"));
  const lines = [
    ...gaps.slice(0, MOST_NAMED).map(({ text, privateText }) => clip(privateText ?? text, 900)),
    ...(gaps.length > MOST_NAMED
      ? [`${count(gaps.length - MOST_NAMED, "more gap is", "more gaps are")} in the JSON report.`]
      : []),
    ...(countsAll
      ? [
          "Every logged tool counts as a write here. Mark those that write under contracts, and the others need no test.",
        ]
      : []),
  ];
  const them = gaps.length > 1 ? "these gaps" : "this gap";
  return {
    lines,
    remedy: `To let changes pass with ${them}, say so in the suite, in a pull request of its own:`,
    known: clip(knownLine(report), 2000),
  };
}

const THROUGH_CODE = {
  fewer: "The change no longer makes a request that the baseline makes, such as a guardrail's.",
  more: "The change makes a request that the baseline does not, such as a guardrail's.",
  unseen: "The log's answers did not lead both sides' code to the logged requests.",
  varies: "The agent words its request otherwise each time that it starts.",
  unplaced: "The change's code sends an edit for which the logged requests have no place.",
};

export type WhyThroughCode = keyof typeof THROUGH_CODE;

export const throughCodeText = (why: WhyThroughCode): string =>
  `${THROUGH_CODE[why]} So the logged conversations were put to the code of both sides, in place of their requests.`;

/** For the kinds of request that the agent's code did not get to. */
export function unledText(unseen: readonly Decision[]): string {
  const names = unique(unseen.map(({ agent, location }) => agent ?? `${location.file}:${location.line}`));
  return `Not tested: what the change's code does to the requests of ${clip(firstFew(names, MOST_NAMED), 300)}, beyond their texts. The agent could not be led there. If a handoff does that, list it under agent.passthrough.`;
}

const STARTS: Record<string, string> = {
  py: "python, agent.py",
  go: "go, run, .",
  rb: "ruby, agent.rb",
  rs: "cargo, run",
};

/** For a suite with no agent. */
export function unreadCodeText(files: readonly string[]): string {
  const start = STARTS[files[0]?.split(".").at(-1) ?? ""] ?? "node, agent.js";
  return `Not tested: the change to ${clip(files.join(", "), 300)}, beyond the texts that logged requests hold. To test code too, give the suite a command that reads a prompt on standard input, as in agent: { command: [${start}], cwd: .. }.`;
}
