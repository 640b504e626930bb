// Node keeps a module for good under its URL, so users' own files get a new one for each run of a long-lived process.
import type { InitializeHook, ResolveHook } from "node:module";

const BUNDLE = new URL(".", import.meta.url).href;
const MARK = "routecheck-run";
let runs: Int32Array | undefined;

export const initialize: InitializeHook<Int32Array> = (shared) => {
  runs = shared;
};

export const resolve: ResolveHook = async (specifier, context, next) => {
  const resolved = await next(specifier, context);
  const { parentURL = "" } = context;
  const isLoadedByUs = parentURL.startsWith(BUNDLE) || parentURL.includes(MARK);
  const isUsersFile =
    resolved.url.startsWith("file:") && !resolved.url.startsWith(BUNDLE) && !resolved.url.includes("/node_modules/");
  if (!isLoadedByUs || !isUsersFile) return resolved;
  const url = new URL(resolved.url);
  url.searchParams.set(MARK, String(runs?.[0]));
  return { ...resolved, url: url.href };
};
