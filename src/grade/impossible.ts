import { bansIn, type Case, type Formats, isAmong, type Slot } from "../core/case.js";
import type { Mismatch } from "../core/finding.js";
import { asObject, isObject, own, toJson } from "../core/json.js";
import { pathText } from "../core/text.js";
import type { Tool } from "../core/tool.js";
import type { Call } from "../core/trace.js";
import { isMatcher, negates } from "./match.js";
import { followPointer } from "./schema.js";
import { argumentMismatches } from "./structure.js";

/** Arguments in a case that the tool's own schema forbids. What a matcher stands for is not known, so it is let be. */
export function impossibleIn({ args, match }: Pick<Slot, "args" | "match">, tool: Tool, formats?: Formats): Mismatch[] {
  if (!isObject(args) || match === "schema" || isMatcher(args)) return [];
  const isUnderMatcher = (path: readonly (string | number)[]): boolean =>
    path.some((_, length) => isMatcher(followPointer(args, `/${path.slice(0, length + 1).join("/")}`).value));
  const isCertain = ({ path, actual, wanted }: Mismatch): boolean => {
    if (wanted.kind === "undeclared") {
      const { $absent, $optional } = asObject(own(args, String(path[0])));
      return $absent === undefined && $optional === undefined;
    }
    const holdsMatcher = toJson(actual ?? null).includes('{"$');
    const isOnlyUnnamed = actual === undefined && match !== "exact";
    return path.length > 0 && !isUnderMatcher(path) && !holdsMatcher && !isOnlyUnnamed;
  };
  return argumentMismatches(tool, args, formats).filter(isCertain);
}

/** For calls that passed: an argument whose values the case rules out, and that they could not have had, as after a rename. */
export function blindSpotIn(testCase: Case, calls: readonly Call[], tools: readonly Tool[] = []): string | undefined {
  const negating = [testCase, ...testCase.followUps]
    .flatMap(({ expect }) => expect.slots ?? [])
    .filter(({ args }) => negates(args));
  for (const rule of [...bansIn(testCase), ...negating]) {
    const own = calls.filter(({ tool }) => isAmong(rule.tools, tool));
    const offered = [
      ...own.flatMap((call) => call.offered ?? []),
      ...tools.filter(({ name }) => isAmong(rule.tools, name)),
    ];
    const reasons = offered.map((tool) => impossibleIn(rule, tool, testCase.formats)[0]);
    if (own[0] && reasons[0] && reasons.every(Boolean)) return `${pathText(reasons[0].path)} of ${own[0].tool}`;
  }
  return undefined;
}
