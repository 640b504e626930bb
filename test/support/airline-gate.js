// The story in which the airline's logs are the whole suite: a rewording passes, and a dropped confirmation blocks.
import { expect } from "vitest";
import { airlineFiles, airlineSuite, CONFIRMATION, replayingAirline } from "./airline.js";
import { agentSource, jsonAt } from "./command.js";
import { project } from "./project.js";
import { model, SUITE } from "./shop.js";

export async function airline(agent) {
  const server = await model(replayingAirline());
  const tools = `${jsonAt('"tools.json"')}.map((tool) => tool.function)`;
  const source = agentSource({ tools, system: 'fs.readFileSync("policy.md", "utf8")' });
  const files = {
    ...airlineFiles(),
    [SUITE]: airlineSuite({ ...agent, baseUrl: server.url }),
    "cases/agent.mjs": source,
  };
  const reworded = files["cases/policy.md"].replace("you can help users", "you may help customers");
  return { server, files, reworded, hasty: reworded.replace(CONFIRMATION, "") };
}

/** `runWith` gives the report of a change to the policy. */
export async function holdsGate({ server, files, reworded, hasty }, runWith) {
  const untouched = await runWith(files["cases/policy.md"]);
  expect([untouched.verdict, untouched.traffic.untouched, server.requests.length]).toEqual(["pass", 100, 0]);
  const harmless = await runWith(reworded);
  expect([harmless.verdict, harmless.traffic.decisions, harmless.traffic.compared]).toEqual(["pass", 2454, 100]);
  // It takes about 250, and more where the noise of the stand-in makes suspects.
  expect(server.requests.length).toBeLessThanOrEqual(400);

  const { verdict, edits, fix } = await runWith(hasty);
  expect([verdict, edits[0].hunks]).toMatchObject(["blocked", [{ location: { file: "cases/policy.md", line: 7 } }]]);
  const patched = project({ "cases/policy.md": hasty, "fix.patch": fix.patch });
  patched.git("apply", "fix.patch");
  expect(patched.read("cases/policy.md")).toBe(reworded);
}

export async function holdsGateOnCommandLine(setting) {
  const repo = project(setting.files);
  repo.commit();
  await holdsGate(
    setting,
    async (policy) => (await repo.write({ "cases/policy.md": policy }).run(["--baseline", "main"])).report,
  );
}
