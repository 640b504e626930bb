// The cases and decisions under their causes, as far as the filters let them through.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { CaseData, DecisionData, PageData, ShownGroup } from "../data.js";
import { type Address, causeAnchor, type Go, hrefOf, isFiltered } from "./address.js";
import { hasManyBlockers } from "./blockers.js";
import { breakAnchor } from "./break.js";
import { Case } from "./case.js";
import { Cause } from "./cause.js";
import { Decisions, isLinkedTo, listedAmong } from "./decisions.js";
import { FilterBar } from "./filter-bar.js";
import { decisionsOf, matcher, openAtFirst } from "./matching.js";
import { Notices } from "./notices.js";
import { OutOfView } from "./out-of-view.js";
import { Gap, Paged, Scope, Section } from "./parts.js";

const FIRST_ROWS = 25;
// Past this, their diffs would bury the cases.
const FEW_CAUSES = 4;

interface Props {
  data: PageData;
  cases: readonly CaseData[];
  address: Address;
  go: Go;
}

function toggled({ open, closed }: Address, id: string, isOpen: boolean, startsOpen: boolean): Partial<Address> {
  const without = (ids: string[]): string[] => ids.filter((other) => other !== id);
  if (!isOpen) return { open: [...without(open), id], closed: without(closed) };
  return { open: without(open), closed: startsOpen ? [...without(closed), id] : closed };
}

export function CaseList({ data, cases, address, go }: Props): JSX.Element {
  const startOpen = useMemo(() => openAtFirst(hasManyBlockers(data) ? [] : cases), [data, cases]);
  const matching = new Set(cases.filter(matcher(address.filters)));
  const isAsked = ({ id }: CaseData): boolean => address.open.includes(id);
  const isOpen = (item: CaseData): boolean =>
    isAsked(item) || (startOpen.has(item.id) && !address.closed.includes(item.id));
  const foldAll = (): void => go({ open: [], closed: [...startOpen] });
  const anchorOf = (group: ShownGroup): string => causeAnchor(data.groups.indexOf(group));
  const listing = { baseName: data.baseName, address };
  const decisions = useMemo(() => decisionsOf(data), [data]);
  const movedIn = ({ breaks }: ShownGroup): DecisionData[] => breaks.flatMap((item) => item.decisions);
  const isLinked = (group: ShownGroup): boolean =>
    group.cases.some(isAsked) ||
    [anchorOf(group), ...group.breaks.map(breakAnchor)].includes(address.section ?? "") ||
    movedIn(group).some((item) => isLinkedTo(address, item));

  const rows = (all: readonly CaseData[], cause?: { title: string; href: string }): JSX.Element => (
    <Paged
      items={all.filter((item) => matching.has(item))}
      first={FIRST_ROWS}
      noun="case"
      class="cases"
      isPinned={isAsked}
    >
      {(item) => (
        <Case
          key={item.id}
          item={item}
          data={data}
          cause={cause}
          isOpen={isOpen(item)}
          toggle={() => go(toggled(address, item.id, isOpen(item), startOpen.has(item.id)))}
        />
      )}
    </Paged>
  );
  const drawGroup = (group: ShownGroup): JSX.Element => {
    const section = anchorOf(group);
    const cause = { title: group.edits.map(({ title }) => title).join("; "), href: hrefOf({ ...address, section }) };
    return (
      <Section key={section} id={section} title={group.title}>
        <Cause group={group} {...listing} isFolded={data.groups.length > FEW_CAUSES} />
        {rows(group.cases, group.isCause ? cause : undefined)}
      </Section>
    );
  };
  const hasMatch = (some: readonly CaseData[]): boolean => some.some((item) => matching.has(item));
  const groups = data.groups.filter(
    (group) => !isFiltered(address) || hasMatch(group.cases) || listedAmong(movedIn(group), address).length > 0,
  );
  const listed = listedAmong(decisions, address);
  const kinds = [...(data.isTrafficOnly ? [] : ["case"]), ...(decisions.length > 0 ? ["decision"] : [])];
  const noMatch =
    matching.size + listed.length === 0 && kinds.length > 0
      ? `No ${kinds.join(" or ")} matches these filters.`
      : undefined;

  return (
    <>
      {kinds.length > 0 && (
        <FilterBar
          cases={cases}
          decisions={decisions}
          matching={{ cases: matching.size, decisions: listed }}
          address={address}
          go={go}
          foldAll={foldAll}
        />
      )}
      <Scope text={data.scopes.list} />
      <OutOfView asked={address.open} cases={cases} matching={matching} />
      <Gap why={(!data.isTrafficOnly && data.noCases) || noMatch} />
      <Paged items={groups} first={FIRST_ROWS} noun="cause" isPinned={isLinked}>
        {drawGroup}
      </Paged>
      {!isFiltered(address) && <Notices notices={data.next} />}
      {hasMatch(data.others) && (
        <Section id="others" title={data.groups.length > 0 ? "Other cases" : "Cases"}>
          {rows(data.others)}
        </Section>
      )}
      {listedAmong(data.decisions, address).length > 0 && (
        <Section id="decisions" title="Decisions that did not move">
          <Decisions items={data.decisions} {...listing} />
        </Section>
      )}
    </>
  );
}
