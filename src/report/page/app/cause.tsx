// What stands above the cases of a group: the edit, the fix, the moves and the losses.

import type { JSX } from "preact";
import type { EditData, FixData, ShownGroup } from "../data.js";
import { Break } from "./break.js";
import { type Listing, listedAmong } from "./decisions.js";
import { Gap } from "./parts.js";

const TONES: Record<string, string> = { "-": "bad", "+": "good" };

function Diff({ lines }: { lines: readonly string[] }): JSX.Element {
  return (
    <pre class="diff">
      {lines.map((line) => (
        <span class={TONES[line.charAt(0)]}>{`${line}\n`}</span>
      ))}
    </pre>
  );
}

function Edit({ edit, isNamed }: { edit: EditData; isNamed: boolean }): JSX.Element {
  const { title, places, diff, gap } = edit;
  return (
    <>
      <p class="soft">
        {!isNamed && <b>{title} </b>}
        {places && <code>{places}</code>}
      </p>
      {diff.length > 0 && <Diff lines={diff.map(({ sign, text }) => `${sign} ${text}`)} />}
      <Gap why={gap} />
    </>
  );
}

function Fix({ holds, text, patch }: FixData): JSX.Element {
  return (
    <>
      <p>
        <b>{holds ? "Fix" : "No fix"}:</b> {text}
      </p>
      {patch && (
        <details>
          <summary>The patch</summary>
          <Diff lines={patch.trimEnd().split("\n")} />
        </details>
      )}
    </>
  );
}

export function Cause(props: Listing & { group: ShownGroup; isFolded: boolean }): JSX.Element {
  const { group, isFolded, ...listing } = props;
  const { lead, edits, isCause, fix, breaks } = group;
  const edited = (
    <>
      {edits.map((edit) => (
        <Edit edit={edit} isNamed={isCause && edits.length === 1} />
      ))}
      {fix && <Fix {...fix} />}
    </>
  );
  return (
    <>
      {lead && <p>{lead}</p>}
      {isFolded && edits.length > 0 ? (
        <details>
          <summary>What changed{fix?.holds && ", and the fix"}</summary>
          {edited}
        </details>
      ) : (
        edited
      )}
      {breaks
        .filter((item) => item.decisions.length === 0 || listedAmong(item.decisions, listing.address).length > 0)
        .map((item, index) => (
          <Break key={item.id} item={item} isFirst={index === 0} {...listing} />
        ))}
    </>
  );
}
