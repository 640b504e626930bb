// The variables that keep a process watched. Each such process hands them on, even to a child that gets no others.

import { delimiter } from "node:path";
import type { Env } from "../../core/secrets.js";

const SEPARATORS: Env = { NODE_OPTIONS: " ", PYTHONPATH: delimiter };

/** `own` has them as JSON. Where a variable is a list, what the user has put there stays, behind ours. */
export function watched(env: Env, own: string): Env {
  const merged = Object.entries<string>(JSON.parse(own)).map(([name, ours]) => {
    const theirs = env[name];
    const separator = SEPARATORS[name];
    if (!theirs || !separator) return [name, ours];
    return [name, theirs.includes(ours) ? theirs : ours + separator + theirs];
  });
  return { ...env, ...Object.fromEntries(merged), ROUTECHECK_WATCH: own };
}
