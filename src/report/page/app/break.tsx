// A loss with its picture, or a move with the turn of both sides in each decision.

import type { JSX } from "preact";
import type { BreakData } from "../data.js";
import { hrefOf } from "./address.js";
import { Decisions, type Listing } from "./decisions.js";
import { Badge } from "./parts.js";
import { LossPicture } from "./pictures.js";

export const breakAnchor = ({ id }: BreakData): string => `break-${encodeURIComponent(id)}`;

export function Break({ item, isFirst, ...listing }: Listing & { item: BreakData; isFirst: boolean }): JSX.Element {
  const { baseName, address } = listing;
  const { kind, bearing, title, labels, text, loss, command, decisions } = item;
  return (
    <div class={kind}>
      <h3 id={breakAnchor(item)} tabIndex={-1}>
        <Badge bearing={bearing} /> <a href={hrefOf({ ...address, section: breakAnchor(item) })}>{title}</a>{" "}
        <span class="soft">{labels.join(" · ")}</span>
      </h3>
      <p>{text}</p>
      {loss && <LossPicture loss={loss} baseName={baseName} />}
      {command && (
        <p>
          Repeat it: <code class="command">{command}</code>
        </p>
      )}
      <Decisions items={decisions} opensFirst={isFirst} {...listing} />
    </div>
  );
}
