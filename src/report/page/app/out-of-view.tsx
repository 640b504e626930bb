// Why a case that the address asks for is not drawn.
import type { JSX } from "preact";
import type { CaseData } from "../data.js";
import { caseAnchor, hrefOf } from "./address.js";

interface Props {
  asked: readonly string[];
  cases: readonly CaseData[];
  matching: ReadonlySet<CaseData>;
}

/** Each reason takes its case's anchor, so that the link leads to it. */
export function OutOfView({ asked, cases, matching }: Props): JSX.Element {
  return (
    <>
      {[...new Set(asked)].map((id) => {
        const item = cases.find((other) => other.id === id);
        if (item && matching.has(item)) return null;
        return (
          <p key={id} class="gap" id={caseAnchor(id)} tabIndex={-1}>
            {item ? `The filters hide the case ${id}. ` : `This page has no case with the id ${id}.`}
            {item && <a href={hrefOf({ open: [id] })}>Show it without them</a>}
          </p>
        );
      })}
    </>
  );
}
