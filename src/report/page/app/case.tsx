// A case's row.
import type { JSX } from "preact";
import { caseAnchor } from "./address.js";
import { Body, type Props } from "./case-body.js";
import { COURSES } from "./courses.js";
import { SmallHistory } from "./history.js";
import { statusesOf } from "./matching.js";
import { Badge } from "./parts.js";
import { Rate, rateText } from "./pictures.js";

function Figures({ item, data }: Props): JSX.Element {
  const { head, base, history } = item;
  const sides = [base, head].filter((side) => side !== undefined).filter(({ trials }) => trials > 0);
  const names = sides.map((side) => `${side === base ? `On ${data.baseName}` : "Here"} ${rateText(side)}`);
  return (
    <span class="row-figures">
      <span class="scores small">
        {head.trials > 0 && sides.map(({ passed, trials }) => `${passed}/${trials}`).join(" → ")}
      </span>
      {head.trials > 0 && (
        <span class="rates" role="img" aria-label={names.join(". ")} title={names.join("\n")}>
          {sides.map((side) => (
            <span class={side === base ? "soft" : item.tone}>
              <Rate side={side} />
            </span>
          ))}
        </span>
      )}
      {data.trend.runs.length > 0 && <span class="spark">{history.length > 1 && <SmallHistory item={item} />}</span>}
    </span>
  );
}

export function Case({ isOpen, toggle, ...props }: Props & { isOpen: boolean; toggle(): void }): JSX.Element {
  const { id, bearing, tone, labels, course } = props.item;
  const onClick = (event: Event): void => {
    // The address decides what is open.
    event.preventDefault();
    toggle();
  };
  return (
    <details class={`case ${bearing}`} open={isOpen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button, for the keyboard too. */}
      <summary id={caseAnchor(id)} onClick={onClick}>
        <Badge bearing={bearing} />
        <span class="name">
          <code class="id">{id}</code> <b class={tone}>{statusesOf(props.item).join(" · ")}</b>
          <span class="soft">{labels.map((label) => ` · ${label}`).join("")}</span>
          {course && [
            <span class="soft"> · </span>,
            <b class={`course ${COURSES[course.kind].tone}`}>{course.kind}</b>,
          ]}
        </span>
        <Figures {...props} />
      </summary>
      {isOpen && <Body {...props} />}
    </details>
  );
}
