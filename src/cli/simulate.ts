import { simulateTraffic } from "../author/simulate.js";
import { clip, count } from "../core/text.js";
import { spendingText } from "../report/words/footer.js";
import { displayPath, resolveFrom } from "../system/files/names.js";
import { progressOn } from "../system/progress.js";
import type { Flags } from "./flags.js";
import { type Host, print } from "./host.js";
import { runOptions } from "./run.js";

export async function simulateCommand(flags: Flags, host: Host): Promise<number> {
  const progress = progressOn(host, "conversation");
  const to = flags.to && resolveFrom(host.cwd, flags.to);
  const { file, conversations, isRead, hasCalls, unmocked, problem, usage } = await simulateTraffic({
    ...runOptions(flags, host),
    to,
    onProgress: progress.update,
  }).finally(progress.clear);
  print(host, [
    conversations > 0
      ? `Wrote ${count(conversations, "simulated conversation")} to ${displayPath(file)}. Read some, and see that CI gets the file too.`
      : "Wrote no conversation.",
    conversations > 0 && !hasCalls && "The agent called no tool in any of them, so they guard little.",
    problem && `Not all were played to their end. ${problem}`,
    unmocked.length > 0 &&
      `No mock answers ${clip(unmocked.join(", "), 200)}, so the agent got {"ok":true}. With mocks, the conversations go further.`,
    conversations > 0 && !isRead && "The suite does not read that file yet: name it under traffic.",
    spendingText(usage),
  ]);
  return conversations > 0 ? 0 : 3;
}
