// Each distinct path on both sides. The chosen one is told in full below them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { CaseData, PathData, SideData } from "../data.js";
import { Conversation } from "./conversation.js";
import { commonestFirst, type Marked, marksOf, stepsIn, yardstickOf } from "./marks.js";
import { Gap } from "./parts.js";
import { Rate, rateText } from "./pictures.js";

const SIGNS = { same: "", arguments: "≠ ", extra: "+ ", missing: "− " };
const MEANINGS = { arguments: "other arguments", extra: "an extra call", missing: "a missing call" };

function Chip({ step, mark, isFaulted }: Marked & { isFaulted: boolean }): JSX.Element {
  return (
    <span class={`chip ${mark}${isFaulted ? " faulted" : ""}`}>
      {SIGNS[mark]}
      {mark !== "missing" && (
        <span class="soft">
          {step.isParallel && "& "}
          {step.step}{" "}
        </span>
      )}
      <bdi>{step.tool}</bdi>
      {isFaulted && " ✗"}
    </span>
  );
}

interface Choosing {
  yardstick?: PathData;
  chosen?: PathData;
  choose(path: PathData): void;
}

const countText = ({ trials }: PathData, side: SideData): string =>
  trials === undefined ? "One trial" : `${trials} of ${side.trials}`;

function PathRow({
  path,
  side,
  yardstick,
  chosen,
  choose,
}: Choosing & { path: PathData; side: SideData }): JSX.Element {
  const faulted = new Set(path.findings.flatMap(({ steps = [] }) => steps));
  const [finding] = path.findings;
  return (
    <button type="button" class="path" aria-pressed={path === chosen} onClick={() => choose(path)}>
      <span class="share small">
        <b>{countText(path, side)}</b>{" "}
        {path.passed !== undefined && (
          <span class={path.passed ? "good" : "bad"}>{path.passed ? "passed" : "failed"}</span>
        )}
      </span>
      <span class="chips">
        {marksOf(path, yardstick).map(({ step, mark }) => (
          <Chip step={step} mark={mark} isFaulted={mark !== "missing" && faulted.has(step.step)} />
        ))}
        {stepsIn(path).length === 0 && <span class="chip">no call</span>}
        {finding && side.paths.length > 1 && <span class="why small">{finding.message}</span>}
      </span>
    </button>
  );
}

function Side({ title, side, ...choosing }: Choosing & { title: string; side: SideData }): JSX.Element {
  return (
    <div class="side">
      <p>
        <b>{title}</b> {side.trials > 0 && <span class="soft">passed {rateText(side)}</span>}
      </p>
      {side.trials > 0 && <Rate side={side} />}
      {commonestFirst(side.paths).map((path) => (
        <PathRow path={path} side={side} {...choosing} />
      ))}
      <Gap why={side.gap} />
    </div>
  );
}

function Legend({ paths, yardstick }: { paths: PathData[]; yardstick?: PathData }): JSX.Element | null {
  const used = new Set(paths.flatMap((path) => marksOf(path, yardstick).map(({ mark }) => mark)));
  const marks = (["extra", "missing", "arguments"] as const).filter((mark) => used.has(mark));
  if (marks.length === 0) return null;
  const against = yardstick?.passed ? "the commonest passing path" : "the commonest path";
  return (
    <p class="soft small">
      Against {against}: {marks.map((mark) => SIGNS[mark] + MEANINGS[mark]).join(", ")}.
    </p>
  );
}

export function Paths({ item, baseName }: { item: CaseData; baseName: string }): JSX.Element {
  const { head, base } = item;
  const [chosen, choose] = useState(head.paths[0]);
  const yardstick = yardstickOf(head.paths, base?.paths ?? []);
  const choosing = { yardstick, chosen, choose };
  const isOnBase = base !== undefined && chosen !== undefined && base.paths.includes(chosen);
  return (
    <>
      <div class="sides">
        {base && <Side title={`On ${baseName}`} side={base} {...choosing} />}
        <Side title={base ? "This change" : "This run"} side={head} {...choosing} />
      </div>
      <Legend paths={[...head.paths, ...(base?.paths ?? [])]} yardstick={yardstick} />
      {chosen && (
        <Conversation
          key={chosen}
          path={chosen}
          title={isOnBase ? `The conversation on ${baseName}` : "The conversation"}
          hints={chosen === head.paths[0] ? item.hints : []}
        />
      )}
    </>
  );
}
