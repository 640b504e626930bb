// A loss with its picture, or a move with the turn of both sides in each decision.

import type { JSX } from "preact";
import type { BreakData, DecisionData } from "../data.js";
import { Message } from "./conversation.js";
import { Badge, Gap, Long, Paged } from "./parts.js";
import { LossPicture } from "./pictures.js";

const FIRST_ROWS = 10;

const Turn = ({ title, lines }: { title: string; lines: string[] }): JSX.Element => (
  <div class="side">
    <b>{title}</b>
    <div class="value">
      <Long text={lines.join("\n")} isOpen />
    </div>
  </div>
);

function Decision(props: { decision: DecisionData; baseName: string; isOpen: boolean }): JSX.Element {
  const { place, evidence, said, base, head, gap, command } = props.decision;
  return (
    <details class="decision" open={props.isOpen}>
      <summary>
        <code>{place}</code>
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
        <Turn title={`Next, on ${props.baseName}`} lines={base} />
        <Turn title="Next, with this change" lines={head} />
      </div>
      <p class="soft">{evidence}</p>
      {command && (
        <p>
          Make it a case: <code class="command">{command}</code>
        </p>
      )}
    </details>
  );
}

export function Break({
  item,
  baseName,
  isFirst,
}: {
  item: BreakData;
  baseName: string;
  isFirst: boolean;
}): JSX.Element {
  const { kind, gate, title, labels, text, loss, command, decisions } = item;
  return (
    <div class={kind}>
      <h3>
        <Badge gate={gate} /> {title} <span class="soft">{labels.join(" · ")}</span>
      </h3>
      <p>{text}</p>
      {loss && <LossPicture loss={loss} baseName={baseName} />}
      {command && (
        <p>
          Repeat it: <code class="command">{command}</code>
        </p>
      )}
      <Paged items={decisions} first={FIRST_ROWS} noun="decision">
        {(decision) => (
          <Decision decision={decision} baseName={baseName} isOpen={isFirst && decision === decisions[0]} />
        )}
      </Paged>
    </div>
  );
}
