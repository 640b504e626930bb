import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { unique } from "../../../core/collections.js";
import { count } from "../../../core/figures.js";
import type { CaseData, DecisionData } from "../data.js";
import { type Address, type Filter, type Go, isFiltered } from "./address.js";
import { ANSWERS, statusesOf } from "./matching.js";

interface Props {
  cases: readonly CaseData[];
  decisions: readonly DecisionData[];
  matching: { cases: number; decisions: readonly DecisionData[] };
  address: Address;
  go: Go;
  foldAll(): void;
}

function optionsIn(cases: readonly CaseData[], decisions: readonly DecisionData[]): [Filter, string, string[]][] {
  return [
    ["blocks", "Blocks", unique(["yes", "no", ...[...cases, ...decisions].map(({ bearing }) => ANSWERS[bearing])])],
    ["status", "Status", unique([...cases.flatMap(statusesOf), ...decisions.map(({ status }) => status)])],
    [
      "dimension",
      "Failed on",
      unique([...cases.flatMap(({ failed }) => failed), ...decisions.flatMap(({ dimension }) => dimension ?? [])]),
    ],
    ["history", "History", unique(cases.flatMap(({ course }) => course?.kind ?? []))],
    ["tag", "Tag", unique(cases.flatMap(({ tags }) => tags).sort())],
  ];
}

/** The filters that only a link can set. */
function linkedText({ filters: { tool, agent, edit, expected, called } }: Address, hasCases: boolean): string {
  const parts = [
    tool && `${hasCases ? "guard" : "call"} ${tool}`,
    agent && `of ${agent}`,
    edit && "were sent that edit",
    called && `first call ${called}`,
    expected && `expected ${expected}`,
  ];
  return parts.flatMap((part) => (part ? ` · ${part}` : [])).join("");
}

export function FilterBar({ cases, decisions, matching, address, go, foldAll }: Props): JSX.Element {
  const { filters } = address;
  const menus = useMemo(() => optionsIn(cases, decisions), [cases, decisions]);
  const set = (name: Filter, value: string): void =>
    go({ filters: { ...filters, [name]: value } }, name === "q" && filters.q && value ? "replace" : "push");
  const bar = useRef<HTMLElement>(null);
  const clear = (): void => {
    go({ filters: {} });
    // The button goes with the filters, and would take the focus with it.
    bar.current?.focus();
  };
  // A decision may have moved in two ways.
  const numberOf = (some: readonly DecisionData[]): number => unique(some.map(({ id }) => id)).length;
  const tally = (matches: number, all: string): string => (isFiltered(address) ? `${matches} of ${all}` : all);
  const tallies = [
    ...(cases.length > 0 || decisions.length === 0 ? [tally(matching.cases, count(cases.length, "case"))] : []),
    ...(decisions.length > 0 ? [tally(numberOf(matching.decisions), count(numberOf(decisions), "decision"))] : []),
  ];
  return (
    <search class="filters row" id="cases" tabIndex={-1} ref={bar}>
      <label class="search">
        Search
        <input
          type="search"
          placeholder="Id, prompt, tool, argument, finding"
          value={filters.q ?? ""}
          onInput={({ currentTarget }) => set("q", currentTarget.value)}
        />
      </label>
      {menus.map(([name, label, options]) => {
        const chosen = filters[name] ?? "";
        // An address may ask for what no case has, and the menu must still say what it asks for.
        const asked = chosen && !options.includes(chosen) ? [chosen] : [];
        return (
          options.length + asked.length > 0 && (
            <label key={name}>
              {label}
              <select value={chosen} onChange={({ currentTarget }) => set(name, currentTarget.value)}>
                <option value="">any</option>
                {[...options, ...asked].map((value) => (
                  <option key={value} value={value}>
                    {value}
                  </option>
                ))}
              </select>
            </label>
          )
        );
      })}
      <p class="tally row soft">
        <span role="status">{tallies.join(" and ") + linkedText(address, cases.length > 0)}</span>
        {isFiltered(address) && (
          <button type="button" onClick={clear}>
            Clear filters
          </button>
        )}
        {cases.length > 0 && (
          <button type="button" onClick={foldAll}>
            Fold all
          </button>
        )}
      </p>
    </search>
  );
}
