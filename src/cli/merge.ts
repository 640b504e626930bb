import { InputError } from "../core/errors.js";
import { readReport } from "../store/file.js";
import { acceptNamed } from "../summary/accept.js";
import { mergeReports } from "../summary/merge.js";
import { expand } from "../system/files/names.js";
import { checkAccepted } from "../verdict/probes/line-up.js";
import { type Flags, optionsOfFlags } from "./flags.js";
import type { Host } from "./host.js";
import { withOutputs } from "./outputs.js";

export async function mergeCommand(flags: Flags, host: Host): Promise<number> {
  const files = flags.positionals.flatMap((pattern) => {
    const matches = expand(host.cwd, pattern, "**/*.json");
    if (matches.length === 0) throw new InputError("there is no such report.", "Check the path.", pattern);
    return matches;
  });
  const [first, ...rest] = files.map(readReport);
  if (!first)
    throw new InputError("merge needs the shards' reports.", "Write each with routecheck run --shard I/N --json FILE.");
  const merged = mergeReports([first, ...rest], optionsOfFlags(flags).failOn);
  const ids = flags.accept ?? [];
  checkAccepted(ids, merged.cases);
  return withOutputs(flags, host, async () => (ids.length > 0 ? acceptNamed(merged, ids) : merged), files);
}
