// One case: its row, and what opens under it.
import type { JSX } from "preact";
import { count, percent } from "../../../core/figures.js";
import type { CaseData, PageData } from "../data.js";
import { caseAnchor } from "./address.js";
import { Findings } from "./conversation.js";
import { statusesOf } from "./matching.js";
import { Badge, Long } from "./parts.js";
import { Paths } from "./paths.js";
import { Chart, Line, Rate, rateText } from "./pictures.js";

interface Props {
  item: CaseData;
  data: PageData;
  cause?: { title: string; href: string };
}

function historyText({ history }: CaseData): string {
  const rates = history.map(([passed, trials]) => percent(passed / trials));
  return `Pass rate in its last ${count(history.length, "run")}: from ${rates[0]} to ${rates.at(-1)}`;
}

function History({ item, data: { runs } }: Props): JSX.Element {
  const { history, passRate } = item;
  const points = history.map(([passed, trials, run, inputsChanged]) => ({
    rate: passed / trials,
    title: `${runs[run]}: ${passed}/${trials}`,
    isBreak: inputsChanged === 1,
  }));
  const labels = history.map(([, , run]) => runs[run]);
  return (
    <figure class="history">
      <figcaption>
        <b>Its last {count(history.length, "run")}</b>{" "}
        <span class="soft">
          {passRate} {points.slice(1).some(({ isBreak }) => isBreak) && "A dashed line marks a change of inputs."}
        </span>
      </figcaption>
      <Chart points={points} label={historyText(item)} from={labels[0]} to={labels.at(-1)} />
    </figure>
  );
}

function Paraphrases({ paraphrases }: Required<Pick<CaseData, "paraphrases">>): JSX.Element {
  return (
    <dd class="paraphrases">
      {paraphrases.map(({ prompt, trials, passed }) => [
        <span class="scores">{trials > 0 && `${passed}/${trials}`}</span>,
        <Long text={prompt} />,
      ])}
    </dd>
  );
}

function Body({ item, data, cause }: Props): JSX.Element {
  const { prompt, paraphrases, findings, notes, reason, evidence, location, command, expected, head, history, tags } =
    item;
  const hasSteps = head.paths.length > 0;
  return (
    <div class="body">
      {notes.map((note) => (
        <p class="note">{note}</p>
      ))}
      {reason && <p class="note text">{reason}</p>}
      {prompt && !hasSteps && <Long text={prompt} />}
      {head.paths.filter(({ passed }) => !passed).length > 1 && <p class="soft">Over all its failing paths:</p>}
      <Findings findings={findings} />
      <dl>
        {evidence && [<dt>Evidence</dt>, <dd>{evidence}</dd>]}
        {cause && [
          <dt>Cause</dt>,
          <dd>
            <a href={cause.href}>{cause.title}</a>
          </dd>,
        ]}
        {paraphrases && [<dt>Paraphrases</dt>, <Paraphrases paraphrases={paraphrases} />]}
        {expected?.length
          ? [
              <dt>Expected</dt>,
              <dd class="value">
                {expected.map((line) => (
                  <Long text={line} />
                ))}
              </dd>,
            ]
          : null}
        {location && [
          <dt>Written at</dt>,
          <dd>
            <code>{location}</code>
          </dd>,
        ]}
        {tags.length > 0 && [<dt>Tags</dt>, <dd>{tags.join(", ")}</dd>]}
        <dt>Repeat it</dt>
        <dd>
          <code class="command">{command}</code>
        </dd>
      </dl>
      {history.length > 1 && <History item={item} data={data} />}
      <Paths item={item} baseName={data.baseName} />
    </div>
  );
}

function Figures({ item, data }: Props): JSX.Element {
  const { head, base, history } = item;
  const sides = [base, head].filter((side) => side !== undefined).filter(({ trials }) => trials > 0);
  const names = sides.map((side) => `${side === base ? `On ${data.baseName}` : "Here"} ${rateText(side)}`);
  return (
    <span class="row-figures">
      <span class="scores">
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
      {data.trend.runs.length > 0 && (
        <span class="spark">
          {history.length > 1 && (
            <Line points={history.map(([passed, trials]) => ({ rate: passed / trials }))} label={historyText(item)} />
          )}
        </span>
      )}
    </span>
  );
}

export function Case({ isOpen, toggle, ...props }: Props & { isOpen: boolean; toggle(): void }): JSX.Element {
  const { id, gate, tone, labels } = props.item;
  const onClick = (event: Event): void => {
    // The address decides what is open.
    event.preventDefault();
    toggle();
  };
  return (
    <details class={`case ${gate}`} open={isOpen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button, for the keyboard too. */}
      <summary id={caseAnchor(id)} onClick={onClick}>
        <Badge gate={gate} />
        <span class="name">
          <code class="id">{id}</code> <b class={tone}>{statusesOf(props.item).join(" · ")}</b>
          <span class="soft">{labels.map((label) => ` · ${label}`).join("")}</span>
        </span>
        <Figures {...props} />
      </summary>
      {isOpen && <Body {...props} />}
    </details>
  );
}
