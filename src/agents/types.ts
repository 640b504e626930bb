import type { Definition } from "../core/agent.js";
import type { Case } from "../core/case.js";
import type { Report } from "../core/report.js";
import type { Tool } from "../core/tool.js";
import type { Attempt, Trace, Ungraded } from "../core/trace.js";

/** An agent made ready for one paraphrase of one case. */
export interface Subject {
  /** A digest of all that decides its behaviour. Absent where that cannot be known. */
  inputs?: string;
  /** The tools that its calls are graded against. */
  tools?: Tool[];
  /** The tools in the first request of the user's own agent. */
  offered?: Tool[];
  /** Present if the definition alone decides, so that experiments can be run on it. */
  definition?: Definition;
  source:
    | { kind: "live"; play(): Promise<Trace> }
    | { kind: "recorded"; attempts: Attempt[] }
    | { kind: "unavailable"; why: Ungraded };
}

export interface Agent {
  prepare(testCase: Case, paraphrase: number): Promise<Subject>;
  /** The same case under another definition, reached with this agent's key, headers or provider module. */
  replay?(definition: Definition, testCase: Case, paraphrase: number): Subject;
  /** What the report says of the files that were read. */
  recordings?: Pick<Report, "sources" | "unknownRecords">;
}
