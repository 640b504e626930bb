// Each tool, with the cases that guard it.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { groupBy } from "../../../core/collections.js";
import { count } from "../../../core/figures.js";
import type { CaseData, PageData, ToolData } from "../data.js";
import { narrowing } from "./address.js";
import { stepsIn } from "./marks.js";
import { Gap, Paged } from "./parts.js";

const FIRST_ROWS = 24;
const STATES = {
  blocks: { text: "blocking", tone: "bad" },
  undecided: { text: "undecided", tone: "plain" },
  accepted: { text: "accepted", tone: "doubt" },
  fails: { text: "with failures", tone: "doubt" },
  passes: { text: "passing", tone: "good" },
  unknown: { text: "not graded", tone: "plain" },
};

function stateOf({ bearing, head }: CaseData): keyof typeof STATES {
  if (bearing !== "clear") return bearing;
  if (head.trials === 0) return "unknown";
  return head.passed < head.trials ? "fails" : "passes";
}

const isGuarded = ({ expecting, forbidding }: ToolData): boolean => expecting.length + forbidding.length > 0;

function Expecting({ cases }: { cases: CaseData[] }): JSX.Element {
  const states = [...groupBy(cases, stateOf)];
  return (
    <>
      <span class="states">
        {states.map(([state, some]) => (
          <span class={STATES[state].tone} style={{ flexGrow: some.length }} />
        ))}
      </span>
      <span class="soft">
        {count(cases.length, "case expects", "cases expect")} it:{" "}
        {states.map(([state, some]) => `${some.length} ${STATES[state].text}`).join(", ")}
      </span>
    </>
  );
}

/** Such a case mostly fails for other tools, so only a call to this one is told. */
function Forbidding({ name, cases }: { name: string; cases: CaseData[] }): JSX.Element {
  const calling = cases.filter(({ head }) => head.paths.flatMap(stepsIn).some(({ tool }) => tool === name));
  return (
    <span class="soft">
      {count(cases.length, "case forbids", "cases forbid")} it
      {calling.length > 0 && <b class="doubt">, and it is called in {calling.length}</b>}
    </span>
  );
}

function Row({ tool, byId }: { tool: ToolData; byId: ReadonlyMap<string, CaseData> }): JSX.Element {
  const { name, expecting, forbidding } = tool;
  const casesOf = (ids: string[]): CaseData[] => ids.flatMap((id) => byId.get(id) ?? []);
  return (
    <div class="guarded">
      <a {...narrowing({ tool: name })}>
        <code>{name}</code>
      </a>
      {expecting.length > 0 && <Expecting cases={casesOf(expecting)} />}
      {forbidding.length > 0 && <Forbidding name={name} cases={casesOf(forbidding)} />}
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
      <Paged items={rows.filter(isGuarded)} first={FIRST_ROWS} noun="tool" class="columns tools">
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
