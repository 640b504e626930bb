// Each tool, with the cases that guard it.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { groupBy } from "../../../core/collections.js";
import { count } from "../../../core/figures.js";
import type { CaseData, PageData, ToolData } from "../data.js";
import { hrefOf } from "./address.js";
import { Gap, Paged } from "./parts.js";

const FIRST_ROWS = 24;
const STATES = { blocks: "blocking", fails: "with failures", passes: "passing", unknown: "not run" };

function stateOf({ gate, head }: CaseData): keyof typeof STATES {
  if (gate === "blocks") return "blocks";
  if (head.trials === 0) return "unknown";
  return head.passed < head.trials ? "fails" : "passes";
}

const isGuarded = ({ expecting, forbidding }: ToolData): boolean => expecting.length + forbidding.length > 0;

function Row({ tool, byId }: { tool: ToolData; byId: ReadonlyMap<string, CaseData> }): JSX.Element {
  const { name, expecting, forbidding } = tool;
  const cases = [...expecting, ...forbidding].flatMap((id) => byId.get(id) ?? []);
  const states = [...groupBy(cases, stateOf)];
  const roles = [
    expecting.length > 0 && count(expecting.length, "case expects it", "cases expect it"),
    forbidding.length > 0 && count(forbidding.length, "forbids it", "forbid it"),
  ];
  const label = states.map(([state, some]) => `${some.length} ${STATES[state]}`).join(", ");
  return (
    <div class="guarded">
      <a href={hrefOf({ filters: { tool: name } })}>
        <code>{name}</code>
      </a>
      <span class="soft">{roles.filter(Boolean).join(", ")}</span>
      <span class="states">
        {states.map(([state, some]) => (
          <span class={state} style={{ flexGrow: some.length }} />
        ))}
      </span>
      <span class="soft">{label}</span>
    </div>
  );
}

export function Tools({
  tools: { rows, gap },
  cases,
}: Pick<PageData, "tools"> & { cases: readonly CaseData[] }): JSX.Element {
  const byId = useMemo(() => new Map(cases.map((item) => [item.id, item])), [cases]);
  const bare = rows.filter((tool) => !isGuarded(tool));
  return (
    <>
      <Gap why={gap} />
      <Paged items={rows.filter(isGuarded)} first={FIRST_ROWS} noun="tool" class="columns">
        {(tool) => <Row key={tool.name} tool={tool} byId={byId} />}
      </Paged>
      {bare.length > 0 && (
        <details class="unguarded" open={bare.length <= FIRST_ROWS}>
          <summary>{count(bare.length, "tool")} that no case on this page expects or forbids</summary>
          <code>{bare.map(({ name }) => name).join(", ")}</code>
        </details>
      )}
    </>
  );
}
