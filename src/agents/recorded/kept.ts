// Words and long results are most of a log's size. They are only ever shown, so a large log keeps the telling ones.
import { type Case, readsResults } from "../../core/case.js";
import { LIMITS } from "../../core/limits.js";
import { callsOf, type Trace } from "../../core/trace.js";
import { transcriptSize, withoutTranscript } from "../../core/transcript.js";

const LONGEST_KEPT_RESULT = 300;
const MOST_OF_A_CASE = 20;

/** Long results that no grade depends on move from the calls into the transcript. */
function setResultsAside(trace: Trace): Trace {
  const results = callsOf(trace).flatMap((call, index) => {
    const text = call.result;
    if (typeof text !== "string" || text.length <= LONGEST_KEPT_RESULT) return [];
    call.result = undefined;
    return { step: index + 1, text };
  });
  return results.length > 0 ? { ...trace, transcript: { ...trace.transcript, results } } : trace;
}

class Room {
  #left = LIMITS.transcriptCharacters;
  #taken = new Map<Case, number>();

  has(testCase: Case, size: number): boolean {
    return size <= this.#left && (this.#taken.get(testCase) ?? 0) < MOST_OF_A_CASE;
  }

  take(testCase: Case, size: number): void {
    this.#left -= size;
    this.#taken.set(testCase, (this.#taken.get(testCase) ?? 0) + 1);
  }
}

/** Gives a function that says what is kept of each record. Failures have room of their own, wherever in the log they come. */
export function keeper(fails: (trace: Trace, testCase: Case) => boolean): (trace: Trace, testCase: Case) => Trace {
  const forAny = new Room();
  const forFailures = new Room();
  return (read, testCase) => {
    const trace = readsResults(testCase) ? read : setResultsAside(read);
    if (!trace.transcript) return trace;
    const size = transcriptSize(trace);
    if (forAny.has(testCase, size)) forAny.take(testCase, size);
    else if (forFailures.has(testCase, size) && fails(trace, testCase)) forFailures.take(testCase, size);
    else return withoutTranscript(trace);
    return trace;
  };
}
