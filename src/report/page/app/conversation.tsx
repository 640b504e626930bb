import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { unique } from "../../../core/collections.js";
import type { FindingData, PathData, Step, Words } from "../data.js";
import { Gap, Long } from "./parts.js";

// In a shorter conversation the steps at fault are in view anyway.
const FEWEST_FOR_JUMPS = 8;

const SPEAKERS: Record<Words["kind"], string> = {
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

function Call({ call, findings }: { call: Step; findings: readonly FindingData[] }): JSX.Element {
  const { step, tool, args, isParallel, answer } = call;
  const isFaulted = findings.length > 0;
  return (
    <li class={isFaulted ? "call faulted" : "call"} data-step={step} tabIndex={isFaulted ? -1 : undefined}>
      <span class="who">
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

export function Conversation({ path, title, hints }: { path: PathData; title: string; hints: string[] }): JSX.Element {
  const { entries, findings, gap, trials = 1 } = path;
  const list = useRef<HTMLOListElement>(null);
  const faulted = unique(findings.flatMap(({ steps = [] }) => steps)).sort((a, b) => a - b);
  const unplaced = findings.filter(({ steps }) => !steps);
  const jump = (step: number | "end"): void =>
    list.current?.querySelector<HTMLElement>(`[data-step="${step}"]`)?.focus();
  return (
    <div class="conversation">
      <p>
        <b>{title}</b> {trials > 1 && <span class="soft">in one of the {trials} trials that took this path</span>}
        {entries.length >= FEWEST_FOR_JUMPS &&
          [...faulted, ...(unplaced.length > 0 ? ["end" as const] : [])].map((step) => (
            <button type="button" class="jump" onClick={() => jump(step)}>
              {step === "end" ? "Go to the end" : `Go to step ${step}`}
            </button>
          ))}
      </p>
      {hints.map((hint) => (
        <p class="hint">{hint}</p>
      ))}
      <Gap why={gap} />
      <ol ref={list}>
        {entries.map((entry) =>
          entry.kind === "call" ? (
            <Call call={entry} findings={findings.filter(({ steps }) => steps?.includes(entry.step))} />
          ) : (
            <li class={entry.kind}>
              <span class="who">{SPEAKERS[entry.kind]}</span>
              <Long text={entry.text} />
            </li>
          ),
        )}
        {unplaced.length > 0 && (
          <li class="faulted" data-step="end" tabIndex={-1}>
            <span class="who">End ✗</span>
            <Findings findings={unplaced} />
          </li>
        )}
      </ol>
    </div>
  );
}
