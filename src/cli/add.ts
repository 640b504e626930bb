import { type AddRequest, addCase } from "../author/add.js";
import { InputError } from "../core/errors.js";
import { usualSettings } from "../core/options.js";
import { count } from "../core/text.js";
import { findSuite } from "../suite/load.js";
import { displayPath, resolveFrom } from "../system/paths.js";
import { readFlags } from "./flags.js";
import { type Host, print } from "./host.js";

export async function addCommand(args: string[], host: Host): Promise<number> {
  const flags = readFlags(args, { values: ["suite", "to", "id", "case", "prompt"], mostPositionals: 2 });
  const [path, suitePath = flags.one("suite")] = flags.positionals;
  if (!path) throw new InputError("add needs a recorded run.", "Give its file: routecheck add TRACE.");
  const to = flags.one("to");
  const request: AddRequest = {
    suiteFile: findSuite(host.cwd, suitePath),
    runsFile: resolveFrom(host.cwd, path),
    case: flags.one("case"),
    id: flags.one("id"),
    prompt: flags.one("prompt"),
    to: to && resolveFrom(host.cwd, to),
  };
  const { id, file, runs, lacksPrompt, isRead } = await addCase(request, usualSettings(host));

  const among = runs > 1 ? `, from one of ${count(runs, "run")} (choose with --case)` : "";
  print(host, [
    `Added the case ${id} to ${displayPath(file)}${among}.`,
    "It expects what the run did. If that was the incident, change it to what should have happened.",
    ...(lacksPrompt ? ["The run holds no prompt: write one in place of the TODO."] : []),
    ...(isRead ? [] : ["The suite does not read that file yet: list it under cases."]),
  ]);
  return 0;
}
