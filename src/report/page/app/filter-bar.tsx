import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { unique } from "../../../core/collections.js";
import { count } from "../../../core/figures.js";
import type { CaseData, Gate } from "../data.js";
import { type Address, type Filter, type Go, isFiltered } from "./address.js";
import { statusesOf } from "./matching.js";
import { GATES } from "./parts.js";

type Option = [value: string, label: string];

interface Props {
  cases: readonly CaseData[];
  matching: number;
  address: Address;
  go: Go;
}

function optionsIn(cases: readonly CaseData[]): [Filter, string, Option[]][] {
  const plain = (values: string[]): Option[] => unique(values).map((value) => [value, value]);
  const rare = (["undecided", "accepted"] as Gate[]).filter((gate) => cases.some((item) => item.gate === gate));
  return [
    [
      "blocks",
      "Blocks",
      [["yes", "yes"], ["no", "no"], ...rare.map((gate): Option => [gate, GATES[gate].toLowerCase()])],
    ],
    ["status", "Status", plain(cases.flatMap(statusesOf))],
    ["dimension", "Failed on", plain(cases.flatMap(({ failed }) => failed))],
    ["tag", "Tag", plain(cases.flatMap(({ tags }) => tags).sort())],
  ];
}

/** The filters that only a link can set. */
function linkedText({ filters: { tool, expected, called } }: Address): string {
  const parts = [tool && `guard ${tool}`, called && `first call ${called}`, expected && `expected ${expected}`];
  return parts.flatMap((part) => (part ? ` · ${part}` : [])).join("");
}

export function FilterBar({ cases, matching, address, go }: Props): JSX.Element {
  const { filters } = address;
  const menus = useMemo(() => optionsIn(cases), [cases]);
  const set = (name: Filter, value: string): void =>
    go({ filters: { ...filters, [name]: value } }, name === "q" && filters.q && value ? "replace" : "push");
  const all = count(cases.length, "case");
  return (
    <search class="filters" id="cases" tabIndex={-1}>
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
        const asked: Option[] = chosen && options.every(([value]) => value !== chosen) ? [[chosen, chosen]] : [];
        return (
          options.length + asked.length > 0 && (
            <label key={name}>
              {label}
              <select value={chosen} onChange={({ currentTarget }) => set(name, currentTarget.value)}>
                <option value="">any</option>
                {[...options, ...asked].map(([value, text]) => (
                  <option key={value} value={value}>
                    {text}
                  </option>
                ))}
              </select>
            </label>
          )
        );
      })}
      <p class="tally">
        <span role="status">{isFiltered(address) ? `${matching} of ${all}${linkedText(address)}` : all}</span>
        {isFiltered(address) && (
          <button type="button" onClick={() => go({ filters: {} })}>
            Clear filters
          </button>
        )}
      </p>
    </search>
  );
}
