import { describe, test } from "vitest";
import { airline, holdsGate, holdsGateOnCommandLine } from "../support/airline-gate.js";
import { hasCorpus, NO_CORPUS } from "../support/project.js";
import { repository } from "../support/runner.js";
import { serveGitHub } from "../support/stand-in-github.js";

const MODEL = { provider: "openai", model: "m", system: { file: "policy.md" }, tools: "tools.json" };

describe.skipIf(!hasCorpus)(`the airline's logs as the whole suite (skipped if ${NO_CORPUS})`, () => {
  test("guard an agent that is a model", async () => {
    await holdsGateOnCommandLine(await airline(MODEL));
  });

  test("guard it in the action", async () => {
    const setting = await airline(MODEL);
    const repo = repository(await serveGitHub(), setting.files);
    await repo.onMain();
    await holdsGate(setting, async (policy) => {
      repo.propose({ "cases/policy.md": policy, "README.md": policy.slice(0, 9) });
      return (await repo.onPull()).report;
    });
  });
});
