// What opens under a case's row.
import type { ComponentChildren, JSX } from "preact";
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

/** One entry of the list, if there is anything to say. */
function Fact(props: { title: string; class?: string; children: ComponentChildren }): ComponentChildren {
  return props.children && [<dt>{props.title}</dt>, <dd class={props.class}>{props.children}</dd>];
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
        <Fact title="Evidence">{evidence}</Fact>
        <Fact title="Cause">{cause && <a href={cause.href}>{cause.title}</a>}</Fact>
        <Fact title="Paraphrases" class="paraphrases">
          {paraphrases?.map(({ prompt, trials, passed }) => [
            <span class="scores small">{trials > 0 && `${passed}/${trials}`}</span>,
            <Long text={prompt} />,
          ])}
        </Fact>
        <Fact title="Expected" class="value">
          {expected?.length ? expected.map((line) => <Long text={line} />) : undefined}
        </Fact>
        <Fact title="Written at">{location && <code>{location}</code>}</Fact>
        <Fact title="Cost">{item.cost}</Fact>
        <Fact title="Tags">{tags.join(", ")}</Fact>
        <Fact title="Repeat it">
          <code class="command">{command}</code>
        </Fact>
        <Fact title="Link">
          <a href={link}>{link}</a>
        </Fact>
      </dl>
      {history.length > 1 && <History item={item} runs={data.runs} />}
      <Paths item={item} baseName={data.baseName} />
    </div>
  );
}
