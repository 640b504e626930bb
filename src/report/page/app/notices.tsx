import type { JSX } from "preact";
import type { Notice } from "../data.js";
import { CaseLink, Paged, Sentence } from "./parts.js";

const MOST_NAMED = 5;

/** `rest` is the address of a list that has them all. */
export function Named({ cases, rest }: Required<Pick<Notice, "cases">> & { rest?: string }): JSX.Element {
  const more = `${cases.length - MOST_NAMED} more`;
  return (
    <div class="soft">
      {cases.slice(0, MOST_NAMED).map(({ id, why }, index) => (
        <span key={id}>
          {index > 0 && ", "}
          <CaseLink id={id} />
          {why && ` (${why})`}
        </span>
      ))}
      {cases.length > MOST_NAMED && [" and ", rest ? <a href={rest}>{more}</a> : more]}
    </div>
  );
}

export function Notices({ notices }: { notices: readonly Notice[] }): JSX.Element {
  return (
    <Paged items={notices} first={6} noun="notice" class="notices">
      {({ title, text, cases }) => (
        <div class="notice">
          <div class="text">
            <b>{title}:</b> <Sentence spans={text} />
          </div>
          {cases && <Named cases={cases} />}
        </div>
      )}
    </Paged>
  );
}
