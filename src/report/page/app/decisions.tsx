// Decisions, each with its conversation and the turn of both sides, and what they cover.

import type { JSX } from "preact";
import { count } from "../../../core/figures.js";
import type { DecisionCoverage, DecisionData } from "../data.js";
import { type Address, decisionAnchor, hrefOf, narrowing } from "./address.js";
import { Message } from "./conversation.js";
import { decisionMatcher } from "./matching.js";
import { Gap, Long, Paged } from "./parts.js";

const FIRST_ROWS = 10;

export interface Listing {
  baseName: string;
  address: Address;
}

export const isLinkedTo = ({ section }: Address, { id }: DecisionData): boolean => section === decisionAnchor(id);

/** One that a link names is listed, whatever the filters. */
export const listedAmong = (items: readonly DecisionData[], address: Address): DecisionData[] =>
  items.filter((item) => decisionMatcher(address.filters)(item) || isLinkedTo(address, item));

const Turn = ({ title, lines }: { title: string; lines: string[] }): JSX.Element => (
  <div class="side">
    <b>{title}</b>
    <div class="value">
      <Long text={lines.join("\n") || "It has no trial."} isOpen />
    </div>
  </div>
);

function Decision({ item, isOpen, baseName, address }: Listing & { item: DecisionData; isOpen: boolean }): JSX.Element {
  const { id, place, status, agent, tools, evidence, said, base, head, gap, command } = item;
  return (
    <details class="decision" open={isOpen}>
      <summary id={decisionAnchor(id)}>
        <code>{place}</code> <span class="soft">{[status, agent, tools.join(", ")].filter(Boolean).join(" · ")}</span>
      </summary>
      <Gap why={gap} />
      <div class="conversation">
        <ol>
          {said.map((words) => (
            <Message {...words} />
          ))}
        </ol>
      </div>
      <div class="sides">
        <Turn title={`Next, on ${baseName}`} lines={base} />
        <Turn title="Next, with this change" lines={head} />
      </div>
      <p class="soft">
        {evidence} <a href={hrefOf({ ...address, section: decisionAnchor(id) })}>Link to this decision</a>
      </p>
      {command && (
        <p>
          Make it a case: <code class="command">{command}</code>
        </p>
      )}
    </details>
  );
}

export function Decisions(props: Listing & { items: readonly DecisionData[]; opensFirst?: boolean }): JSX.Element {
  const { items, opensFirst = false, ...listing } = props;
  const listed = listedAmong(items, listing.address);
  const isLinked = (item: DecisionData): boolean => isLinkedTo(listing.address, item);
  return (
    <Paged items={listed} first={FIRST_ROWS} noun="decision" isPinned={isLinked}>
      {(item) => (
        <Decision
          key={item.id}
          item={item}
          isOpen={isLinked(item) || (opensFirst && item === listed[0])}
          {...listing}
        />
      )}
    </Paged>
  );
}

export const Covered = ({ title, filter, rows }: DecisionCoverage): JSX.Element => (
  <>
    <h3>{title}</h3>
    <Paged items={rows} first={3 * FIRST_ROWS} noun="row">
      {({ value, label, decisions }) => (
        <div class="guarded">
          {decisions > 0 ? (
            <a {...narrowing({ [filter]: value })}>
              <code>{label}</code>
            </a>
          ) : (
            <code>{label}</code>
          )}
          <span class={decisions > 0 ? "soft" : "doubt"}>
            {decisions > 0 ? count(decisions, "decision") : "no decision"}
          </span>
        </div>
      )}
    </Paged>
  </>
);
