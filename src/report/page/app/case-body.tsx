// What opens under a case's row.
import type { JSX } from "preact";
import type { CaseData, PageData } from "../data.js";
import { hrefOf } from "./address.js";
import { Findings } from "./conversation.js";
import { History } from "./history.js";
import { Long } from "./parts.js";
import { Paths } from "./paths.js";

export interface Props {
  item: CaseData;
  data: PageData;
  cause?: { title: string; href: string };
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

export function Body({ item, data, cause }: Props): JSX.Element {
  const { prompt, paraphrases, findings, notes, reason, evidence, location, command, expected, head, history, tags } =
    item;
  const link = hrefOf({ open: [item.id] });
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
        {item.cost && [<dt>Cost</dt>, <dd>{item.cost}</dd>]}
        {tags.length > 0 && [<dt>Tags</dt>, <dd>{tags.join(", ")}</dd>]}
        <dt>Repeat it</dt>
        <dd>
          <code class="command">{command}</code>
        </dd>
        <dt>Link</dt>
        <dd>
          <a href={link}>{link}</a>
        </dd>
      </dl>
      {history.length > 1 && <History item={item} runs={data.runs} />}
      <Paths item={item} baseName={data.baseName} />
    </div>
  );
}
