import { isForbiddenIn } from "../../../core/case.js";
import { cached, remembered } from "../../../core/collections.js";
import { type Edit, editName } from "../../../core/edit.js";
import { toolsNamedBy } from "../../../core/named-tools.js";
import type { Tool } from "../../../core/tool.js";
import { callsOf } from "../../../core/trace.js";
import { toolEditsBetween, underNewNames } from "../../../edits/between.js";
import type { CaseProbe } from "../../probes/probe.js";

// Thousands of cases may share two long lists.
const editsByLists = remembered((_: readonly Tool[]) => new WeakMap<readonly Tool[], Edit[]>());

/** The tools of both agents, in the same form. The baseline's are missing if its code has not been started. */
function toolsIn({ head, base, onBaseline }: CaseProbe): [Tool[] | undefined, Tool[] | undefined] {
  if (!head?.offered) return [head?.tools, onBaseline?.tools];
  return [head.offered, base?.definition?.tools ?? base?.offered ?? onBaseline?.kept?.captured?.tools];
}

/** The edits to tools that a paraphrase expects, forbids or has called. */
export function toolEditsNear(probe: CaseProbe): Edit[] {
  const { testCase, head, stored, onBaseline } = probe;
  const [ours, theirs] = toolsIn(probe);
  if (!ours || !theirs || !onBaseline) return [];
  const edits = cached(editsByLists(ours), theirs, () =>
    toolEditsBetween(underNewNames(theirs, onBaseline.oldNames), ours),
  );
  if (edits.length === 0) return [];
  const called = [head, stored].flatMap((trials) => trials?.graded ?? []).flatMap(({ trace }) => callsOf(trace));
  const { expects, forbids } = toolsNamedBy(testCase, undefined);
  const tools = new Set([...expects, ...forbids, ...called.map((call) => call.tool)]);
  return edits.filter((edit) => "tool" in edit && (tools.has(edit.tool) || isForbiddenIn(testCase, edit.tool)));
}

export const editsNear = (probe: CaseProbe): string[] => toolEditsNear(probe).map(editName);

export const toolsNear = (probe: CaseProbe): string[] =>
  toolEditsNear(probe).flatMap((edit) => ("tool" in edit ? edit.tool : []));
