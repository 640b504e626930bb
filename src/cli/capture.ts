import { capture } from "../author/capture/capture.js";
import { count } from "../core/text.js";
import { displayPath, resolveFrom } from "../system/files/names.js";
import { URL_VARIABLES } from "../wire/index.js";
import type { Flags } from "./flags.js";
import { type Host, print } from "./host.js";

export async function captureCommand({ positionals, out = "logs/captured.jsonl" }: Flags, host: Host): Promise<number> {
  // Standard output is the command's.
  const say = (line: string): unknown => print({ ...host, stdout: host.stderr }, [`routecheck: ${line}`]);
  const file = resolveFrom(host.cwd, out);
  say(
    `The command runs as usual, with its real tools and its real model. Its model calls go into ${displayPath(file)}.`,
  );
  const { status, saved, unsaved } = await capture(positionals, file, host.cwd, host.env);
  if (saved > 0)
    say(
      `Saved ${count(saved, "model call")} to ${displayPath(file)}. It holds all that the model was told, so read it before you commit it.`,
    );
  if (unsaved.length > 0)
    say(`Did not save ${count(unsaved.length, "model call")}. For the first: ${unsaved[0]?.replace(/\.?$/, ".")}`);
  if (saved + unsaved.length === 0)
    say(
      `No model call came, so nothing was saved. The command's client has to take its address from ${URL_VARIABLES}.`,
    );
  return status;
}
