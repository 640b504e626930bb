import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { CaseData, PageData } from "../data.js";
import { hrefOf, useAddress } from "./address.js";
import { Blockers, hasManyBlockers } from "./blockers.js";
import { CaseList } from "./case-list.js";
import { Courses, Sliding } from "./courses.js";
import { Covered } from "./decisions.js";
import { MixUps } from "./mix-ups.js";
import { Notices } from "./notices.js";
import { Gap, Paged, Scope, Section } from "./parts.js";
import { Tools } from "./tools.js";
import { Trend } from "./trend.js";

const VERDICTS = { pass: ["✓", "good"], blocked: ["✗", "bad"], inconclusive: ["?", "doubt"] };
const FIRST_LINES = 4;
const PLACES = { cases: "Cases", trend: "Trend", "mix-ups": "Mix-ups", tools: "Tools", about: "About" };

function Remarks({ remarks }: Pick<PageData, "remarks">): JSX.Element {
  if (remarks.length === 0) return <Gap why="There is nothing more to say of it." />;
  return (
    <ul>
      {remarks.map((remark) => (
        <li>{remark}</li>
      ))}
    </ul>
  );
}

const Account = ({ account }: Pick<PageData, "account">): JSX.Element => (
  <Paged items={account} first={FIRST_LINES} noun="line" class="account">
    {({ text, detail }) => (
      <p>
        {text} {detail && <span class="soft">{detail}</span>}
      </p>
    )}
  </Paged>
);

const AcrossCases = ({ data, cases }: { data: PageData; cases: CaseData[] }): JSX.Element => (
  <>
    <Section id="trend" title="The suite by dimension">
      <Trend data={data} />
      <Courses cases={cases} />
    </Section>
    <Section id="mix-ups" title="Which tool was taken for which">
      <MixUps {...data.mixUps} />
      <Scope text={data.scopes.tools} />
    </Section>
    <Section id="tools" title="Tools and the cases that guard them">
      <Tools tools={data.tools} cases={cases} />
      <Scope text={data.scopes.tools} />
    </Section>
  </>
);

export function Page({ data }: { data: PageData }): JSX.Element {
  const [address, go] = useAddress();
  const cases = useMemo(() => [...data.groups.flatMap((group) => group.cases), ...data.others], [data]);
  // No filter touches these, so they are drawn once.
  const rest = useMemo(
    () => (
      <>
        {data.coverage.length > 0 && (
          <Section id="coverage" title="What the decisions cover">
            {data.coverage.map((covered) => (
              <Covered {...covered} />
            ))}
          </Section>
        )}
        {!data.isTrafficOnly && <AcrossCases data={data} cases={cases} />}
        <Section id="about" title="About this run">
          <Remarks remarks={data.remarks} />
          <Scope text={data.scopes.figures} />
        </Section>
      </>
    ),
    [data, cases],
  );
  // What blocks comes first, under its own cause.
  const isBlocked = data.verdict === "blocked";
  const [sign, tone] = VERDICTS[data.verdict];
  return (
    <>
      <header>
        <h1 class={tone}>
          <span aria-hidden="true">{sign} </span>Tool routing: {data.headline}
        </h1>
        <p class="soft">{data.subline}</p>
        {!data.isTrafficOnly && (
          <nav class="row">
            {Object.entries(PLACES).map(([section, title]) => (
              <a href={hrefOf({ ...address, section })}>{title}</a>
            ))}
          </nav>
        )}
      </header>
      <main>
        {!isBlocked && <Account account={data.account} />}
        {data.ruledOut && <p>{data.ruledOut}</p>}
        <Notices notices={data.notices} />
        {hasManyBlockers(data) && <Blockers data={data} />}
        <Sliding cases={cases} />
        <CaseList data={data} cases={cases} address={address} go={go} />
        {isBlocked && data.account.length > 0 && (
          <Section id="account" title="What each edit does">
            <Account account={data.account} />
          </Section>
        )}
        {rest}
      </main>
    </>
  );
}
