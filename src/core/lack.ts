import type { LeftOut, Sort } from "./decision.js";
import type { Location } from "./errors.js";

/** What a pass of the traffic needs evidence of, and a run did not see. */
export type Lack =
  | {
      kind: "edit";
      /** The file from the repository's root, or the edit's name where its file is not known. */
      name: string;
      location?: Location;
      /**
       * `logged` text is in the logs, and so is `cases-only` text, which a case has sent. `sent` text is in a request that
       * was not compared, and `unlogged` text where no log would show it. `tool` is for a logged tool's name.
       */
      known: "logged" | "cases-only" | "sent" | "unlogged" | "tool";
    }
  | { kind: "write-left-out"; tool: string; leftOut: LeftOut }
  | { kind: "write-refused" | "write-withdrawn"; tool: string }
  | { kind: "write-unreached"; tool: string; trials: number; instead: string[] }
  | { kind: "refused"; refused: number; chosen: number; whole: Sort[] }
  | { kind: "unreadable" | "outdated"; leftOut: LeftOut; writes: string[] }
  | { kind: "path"; pattern: string; files: number };

/** What `traffic.known` takes. */
export function idOfLack(lack: Lack): string {
  if ("tool" in lack) return `write:${lack.tool}`;
  if (lack.kind === "edit") return `${lack.known === "cases-only" ? "cases-only" : "edit"}:${lack.name}`;
  return lack.kind === "path" ? `path:${lack.pattern}` : lack.kind;
}
