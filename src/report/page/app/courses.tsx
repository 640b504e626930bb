// The cases that slide, have risen or have long been flaky.
import type { JSX } from "preact";
import { count } from "../../../core/figures.js";
import type { CaseData, Course } from "../data.js";
import { hrefOf } from "./address.js";
import { CaseLink, Paged } from "./parts.js";

const FIRST_ROWS = 25;

export const COURSES: Record<Course["kind"], { title: string; tone: string }> = {
  sliding: { title: "Sliding", tone: "doubt" },
  risen: { title: "Risen", tone: "good" },
  "long flaky": { title: "Long flaky", tone: "doubt" },
};

const having = (cases: readonly CaseData[], kind: string): CaseData[] =>
  cases.filter(({ course }) => course?.kind === kind);

/** A slide never reaches the headline, so it is told at the top. */
export function Sliding({ cases }: { cases: readonly CaseData[] }): JSX.Element | null {
  const { length } = having(cases, "sliding");
  if (length === 0) return null;
  return (
    <p class="note">
      <a href={hrefOf({ filters: { history: "sliding" } })}>{count(length, "case is", "cases are")} sliding</a>, which
      does not block.
    </p>
  );
}

export function Courses({ cases }: { cases: readonly CaseData[] }): JSX.Element {
  const lists = Object.entries(COURSES).map(([kind, { title }]) => ({ title, items: having(cases, kind) }));
  return (
    <>
      {lists.map(
        ({ title, items }) =>
          items.length > 0 && (
            <div key={title} class="courses">
              <h3>
                {title} <span class="soft">{items.length}</span>
              </h3>
              <Paged items={items} first={FIRST_ROWS} noun="case">
                {({ id, course }) => (
                  <p>
                    <CaseLink id={id} /> {course?.text}
                  </p>
                )}
              </Paged>
            </div>
          ),
      )}
    </>
  );
}
