// Small pieces that the sections share.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { count } from "../../../core/figures.js";
import type { Bearing, Spans } from "../data.js";
import { hrefOf } from "./address.js";

const FOLD = { characters: 320, lines: 6, preview: 180 };

const BEARINGS: Record<Bearing, string> = {
  blocks: "Blocks",
  undecided: "Undecided",
  accepted: "Accepted",
  clear: "Does not block",
};

export const Badge = ({ bearing }: { bearing: Bearing }): JSX.Element => (
  <span class={`badge ${bearing}`}>{BEARINGS[bearing]}</span>
);

/** Says why something is missing. */
export const Gap = ({ why }: { why?: string }): JSX.Element | null => (why ? <p class="gap">{why}</p> : null);

/** Says which cases a part of the page counts. */
export const Scope = ({ text }: { text?: string }): JSX.Element | null =>
  text ? <p class="soft small scope">{text}</p> : null;

export const Sentence = ({ spans }: { spans: Spans }): JSX.Element => (
  <>{spans.map((span) => (typeof span === "string" ? span : <code class="command">{span.code}</code>))}</>
);

export const CaseLink = ({ id }: { id: string }): JSX.Element => (
  <a href={hrefOf({ open: [id] })}>
    <code>{id}</code>
  </a>
);

export function Section(props: { id: string; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <section>
      <h2 id={props.id} tabIndex={-1}>
        {props.title}
      </h2>
      {props.children}
    </section>
  );
}

/** A text of any length. A long one is folded, and all of it is still there to be found and copied. */
export function Long({ text, isOpen = false }: { text: string; isOpen?: boolean }): JSX.Element {
  const whole = (
    <div class="text" dir="auto">
      {text}
    </div>
  );
  if (text.length <= FOLD.characters && text.split("\n").length <= FOLD.lines) return whole;
  const start = [...text.slice(0, 4 * FOLD.preview).replace(/\s+/g, " ")].slice(0, FOLD.preview).join("");
  return (
    <details class="long" open={isOpen}>
      <summary>
        <bdi class="preview">{start}… </bdi>
        <span class="more">{count(text.length, "character")}</span>
      </summary>
      {whole}
    </details>
  );
}

interface PagedProps<T> {
  items: readonly T[];
  first: number;
  noun: string;
  class?: string;
  /** Such an item is drawn wherever in the list it is, and stays, since it may hold the focus. */
  isPinned?(item: T): boolean;
  children(item: T): JSX.Element;
}

/** Draws the start of a list, which keeps a page of 10,000 cases quick. */
export function Paged<T>({ items, first, noun, isPinned, children: draw, ...rest }: PagedProps<T>): JSX.Element {
  const [{ from, to }, setRange] = useState({ from: 0, to: first });
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (from > 0) list.current?.children[from]?.querySelector<HTMLElement>("summary, a, [tabindex]")?.focus();
  }, [from]);
  const [pinned] = useState(() => new Set<T>());
  for (const item of items) if (isPinned?.(item)) pinned.add(item);
  const shown = items.filter((item, index) => index < to || pinned.has(item));
  return (
    <>
      <div class={rest.class} ref={list}>
        {shown.map(draw)}
      </div>
      {shown.length < items.length && (
        <button type="button" class="show-more" onClick={() => setRange({ from: to, to: to + 4 * first })}>
          Show more ({count(items.length - shown.length, noun)} left)
        </button>
      )}
    </>
  );
}

/** For a table that may be wider than a phone. It takes the focus, so that the keyboard can scroll it. */
export const Scrolling = ({ label, children }: { label: string; children: ComponentChildren }): JSX.Element => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above.
  <section class="scroll" tabIndex={0} aria-label={label}>
    {children}
  </section>
);
