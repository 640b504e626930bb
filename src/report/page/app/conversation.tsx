import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Entry, FindingData, PathData, ShownCall, ShownWords } from "../data.js";
import { Gap, Long } from "./parts.js";

// In a shorter conversation the steps at fault are in view anyway.
const FEWEST_FOR_JUMPS = 8;

// The places that a finding can have, as the buttons that lead there name them.
const END = "the end";
const atStep = (step: number): string => `step ${step}`;
const afterTurn = (turn: number): string => `the end of turn ${turn}`;

const SPEAKERS: Record<ShownWords["kind"], string> = {
  system: "System",
  user: "User",
  assistant: "Agent",
  "given-call": "Earlier call",
  "given-result": "Its result",
};

export function Findings({ findings }: { findings: readonly FindingData[] }): JSX.Element | null {
  if (findings.length === 0) return null;
  return (
    <ul class="findings">
      {findings.map(({ dimension, message }) => (
        <li>
          <b>{dimension}:</b> <bdi>{message}</bdi>
        </li>
      ))}
    </ul>
  );
}

function Call({ call, findings }: { call: ShownCall; findings: readonly FindingData[] }): JSX.Element {
  const { step, tool, args, isParallel, answer } = call;
  const isFaulted = findings.length > 0;
  return (
    <li class={isFaulted ? "call faulted" : "call"} data-place={atStep(step)} tabIndex={isFaulted ? -1 : undefined}>
      <span class="who soft small">
        Step {step}
        {isFaulted && " ✗"}
      </span>
      <div>
        <code class="tool">{tool}</code>
        {isParallel && <span class="soft"> in the same turn as step {step - 1}</span>}
        <Findings findings={findings} />
        {args !== undefined && (
          <div class="value args">
            <Long text={args} isOpen={isFaulted} />
          </div>
        )}
        {answer && (
          <div class={`value answer ${answer.kind}`}>
            <span class="arrow">{answer.kind === "error" ? "→ failed:" : "→"}</span>
            <Long text={answer.text || "(empty)"} />
          </div>
        )}
      </div>
    </li>
  );
}

export function Message({ kind, text, turn }: ShownWords): JSX.Element {
  return (
    <li class={kind}>
      <span class="who soft small">{turn ? `User turn ${turn}` : SPEAKERS[kind]}</span>
      <Long text={text.trim() ? text : "(empty)"} />
    </li>
  );
}

/** The findings that are about no call, such as a missing one. */
function Ending({ place, findings }: { place: string; findings: readonly FindingData[] }): JSX.Element | null {
  if (findings.length === 0) return null;
  return (
    <li class="faulted" data-place={place} tabIndex={-1}>
      <span class="who soft small">End ✗</span>
      <Findings findings={findings} />
    </li>
  );
}

function placesOf({ steps, userTurn }: FindingData, entries: readonly Entry[]): string[] {
  if (steps) return steps.map(atStep);
  const isFollowed = userTurn && entries.some((entry) => entry.kind === "user" && entry.turn === userTurn + 1);
  return [isFollowed ? afterTurn(userTurn) : END];
}

export function Conversation({ path, title, hints }: { path: PathData; title: string; hints: string[] }): JSX.Element {
  const { entries, findings, gap, trials = 1 } = path;
  const list = useRef<HTMLOListElement>(null);
  const at = (place: string): FindingData[] => findings.filter((finding) => placesOf(finding, entries).includes(place));
  const placeOf = (entry: Entry): string =>
    entry.kind === "call" ? atStep(entry.step) : afterTurn((entry.turn ?? 0) - 1);
  const faulted = [...entries.map(placeOf), END].filter((place) => at(place).length > 0);
  const jump = (place: string): void => list.current?.querySelector<HTMLElement>(`[data-place="${place}"]`)?.focus();
  return (
    <div class="conversation">
      <p>
        <b>{title}</b> {trials > 1 && <span class="soft">in one of the {trials} trials that took this path</span>}
        {entries.length >= FEWEST_FOR_JUMPS &&
          faulted.map((place) => (
            <button type="button" class="jump small" onClick={() => jump(place)}>
              Go to {place}
            </button>
          ))}
      </p>
      {hints.map((hint) => (
        <p class="hint">{hint}</p>
      ))}
      <Gap why={gap} />
      <ol ref={list}>
        {entries.map((entry) => {
          const place = placeOf(entry);
          if (entry.kind === "call") return <Call call={entry} findings={at(place)} />;
          return [<Ending place={place} findings={at(place)} />, <Message {...entry} />];
        })}
        <Ending place={END} findings={at(END)} />
      </ol>
    </div>
  );
}
