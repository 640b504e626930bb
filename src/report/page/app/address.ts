// The address is the page's only state that outlives a render, so a link or Back always gives the same view.
import { useEffect, useState } from "preact/hooks";

export const FILTERS = [
  "q",
  "blocks",
  "status",
  "dimension",
  "history",
  "tag",
  "tool",
  "agent",
  "edit",
  "expected",
  "called",
] as const;
/** Only a link sets these, and the next link takes their place. */
const OF_LINKS = ["tool", "agent", "edit", "expected", "called"];
export type Filter = (typeof FILTERS)[number];
export type Filters = Partial<Record<Filter, string>>;

export interface Address {
  filters: Filters;
  open: string[];
  /** Cases that would be open by themselves. */
  closed: string[];
  section?: string;
}

function read(): Address {
  const params = new URLSearchParams(location.hash.slice(1));
  return {
    filters: Object.fromEntries(FILTERS.flatMap((name) => (params.get(name) ? [[name, params.get(name)]] : []))),
    open: params.getAll("case"),
    closed: params.getAll("closed"),
    section: params.get("section") ?? undefined,
  };
}

export function hrefOf({ filters = {}, open = [], closed = [], section }: Partial<Address>): string {
  const pairs = [
    ...FILTERS.map((name) => [name, filters[name] ?? ""]),
    ...open.map((id) => ["case", id]),
    ...closed.map((id) => ["closed", id]),
    ["section", section ?? ""],
  ];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** For a link that narrows what is listed already. It is drawn once, so it takes the other filters as it is used. */
export function narrowing(filters: Filters): { href: string; onClick(event: MouseEvent): void } {
  const onClick = ({ currentTarget }: MouseEvent): void => {
    const chosen = Object.fromEntries(Object.entries(read().filters).filter(([name]) => !OF_LINKS.includes(name)));
    if (currentTarget instanceof HTMLAnchorElement) currentTarget.href = hrefOf({ filters: { ...chosen, ...filters } });
  };
  return { href: hrefOf({ filters }), onClick };
}

export const isFiltered = ({ filters }: Address): boolean => Object.keys(filters).length > 0;

export const caseAnchor = (id: string): string => `case-${encodeURIComponent(id)}`;

export const decisionAnchor = (id: string): string => `decision-${id}`;

export const causeAnchor = (index: number): string => `cause-${index + 1}`;

/** Brings what a link names into view, and gives it the keyboard. */
function reveal(address: Address): void {
  const id = address.open.at(-1);
  const anchor = address.section ?? (id === undefined ? isFiltered(address) && "cases" : caseAnchor(id));
  const target = anchor ? document.getElementById(anchor) : null;
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}

/** With `replace`, Back skips the address that is left, as it should each letter of a search. */
export type Go = (change: Partial<Address>, how?: "push" | "replace") => void;

export function useAddress(): [Address, Go] {
  const [address, setAddress] = useState(read);
  useEffect(() => {
    const follow = (): void => setAddress(read());
    // A link to the address that the page is at makes no new entry, and should still lead somewhere.
    const followAgain = ({ target }: Event): void => {
      if (target instanceof Element && target.closest("a")?.href === location.href) reveal(read());
    };
    addEventListener("popstate", follow);
    addEventListener("click", followAgain);
  }, []);
  const [loadedAt] = useState(address);
  useEffect(() => {
    // An entry with no state was reached by a link. Back and Forward keep the place that the browser remembers,
    // which after a reload may be in rows that are no longer drawn.
    if (history.state !== null && address !== loadedAt) return;
    history.replaceState("seen", "");
    reveal(address);
  }, [address, loadedAt]);
  const go: Go = (change, how = "push") => {
    history[`${how}State`]("seen", "", hrefOf({ ...read(), section: undefined, ...change }));
    setAddress(read());
  };
  return [address, go];
}
