// It needs nothing installed, but starts the agent's program for each of many hundred trials.
import { test } from "vitest";
import { airline, holdsGateOnCommandLine } from "../support/airline-gate.js";
import { COMMAND } from "../support/command.js";
import { hasCorpus, NO_CORPUS } from "../support/project.js";

test("the airline's logs as the whole suite guard an agent that is a command", { timeout: 600_000 }, async ({
  skip,
}) => {
  skip(!hasCorpus, NO_CORPUS);
  await holdsGateOnCommandLine(await airline(COMMAND));
});
