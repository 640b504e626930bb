// What blocks, in a line for each cause, where there is too much of it to start open.
import type { JSX } from "preact";
import { count } from "../../../core/figures.js";
import type { PageData, ShownGroup } from "../data.js";
import { causeAnchor, hrefOf } from "./address.js";
import { Named } from "./notices.js";
import { Paged } from "./parts.js";

const FEW = 4;
const FIRST_ROWS = 6;

const blocks = ({ bearing }: { bearing: string }): boolean => bearing === "blocks";

/** As the headline counts them: a case that blocks only for a loss is part of that loss. */
const blockersIn = ({ cases, breaks }: ShownGroup) => ({
  cases: cases.filter((item) => blocks(item) && !item.isOfLoss),
  breaks: breaks.filter(blocks),
});

/** Past this, open cases would bury the list of what blocks. */
export const hasManyBlockers = ({ groups }: PageData): boolean =>
  groups.flatMap(({ cases, breaks }) => [...cases, ...breaks]).filter(blocks).length > FEW;

export function Blockers({ data }: { data: PageData }): JSX.Element {
  const rows = data.groups
    .map((group, index) => ({ title: group.title, section: causeAnchor(index), ...blockersIn(group) }))
    .filter(({ cases, breaks }) => cases.length + breaks.length > 0);
  return (
    <section class="blockers" aria-label="What blocks, in short">
      <Paged items={rows} first={FIRST_ROWS} noun="cause">
        {({ title, section, cases, breaks }) => {
          const href = hrefOf({ section });
          const parts = breaks.map(({ summary }) => summary);
          return (
            <div class="blocker">
              <a href={href}>
                <b>{title}</b>
              </a>{" "}
              · {[...(cases.length > 0 ? [count(cases.length, "case")] : []), ...parts].join(" · ")}
              <Named cases={cases} rest={href} />
            </div>
          );
        }}
      </Paged>
    </section>
  );
}
