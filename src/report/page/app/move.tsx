// Decisions of the traffic that move in one way, each with the turn of both sides.
import type { JSX } from "preact";
import type { DecisionData, MoveData } from "../data.js";
import { Message } from "./conversation.js";
import { Badge, Gap, Long, Paged } from "./parts.js";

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

export function Move({ move, baseName, isFirst }: { move: MoveData; baseName: string; isFirst: boolean }): JSX.Element {
  const { gate, title, dimension, text, decisions } = move;
  return (
    <div class="move">
      <h3>
        <Badge gate={gate} /> {title} <span class="soft">{dimension}</span>
      </h3>
      <p>{text}</p>
      <Paged items={decisions} first={FIRST_ROWS} noun="decision">
        {(decision) => <Decision {...{ decision, baseName }} isOpen={isFirst && decision === decisions[0]} />}
      </Paged>
    </div>
  );
}
