import type { Formats, Slot } from "../core/case.js";
import type { Mismatch } from "../core/finding.js";
import { asObject, isObject, own, toJson } from "../core/json.js";
import type { Tool } from "../core/tool.js";
import { isMatcher } from "./match.js";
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
