import { describe, expect, test } from "vitest";
import { airlineFiles, rewordingAirline } from "../support/airline.js";
import { hasCorpus, NO_CORPUS, project } from "../support/project.js";
import { model, SUITE } from "../support/shop.js";

async function written() {
  const server = await model(rewordingAirline());
  const repo = project(airlineFiles());
  await repo.cli(["init", "cases/tools.json", "--system", "cases/policy.md", "--empty", "--base-url", server.url]);
  repo.write({ [SUITE]: `${repo.read(SUITE)}ignore: [think, calculate]\n` });
  const { stdout } = await repo.cli(["add", "--all", "--try", "cases/logs/a.jsonl"]);
  console.log(stdout, repo.read("cases/added.yaml").split("\n").length, repo.read("cases/added.yaml").slice(0, 5000));
  repo.commit();
  return repo;
}

describe.skipIf(!hasCorpus)(`the cases that add writes from the airline's logs (skipped if ${NO_CORPUS})`, () => {
  test("pass an agent that words things anew, and take a renamed parameter with one command", async () => {
    const repo = await written();
    const first = await repo.run();
    console.log(first.stdout);
    expect([first.status, first.report.cases.length]).toEqual([0, 25]);

    repo.write({ "cases/tools.json": repo.read("cases/tools.json").replaceAll('"reservation_id"', '"booking_id"') });
    const renamed = await repo.run(["--baseline", first.file]);
    expect(renamed.status).toBe(1);
    console.log(renamed.stdout);
    const { stdout } = await repo.cli(["update", renamed.file]);
    console.log(stdout.slice(-2500));
    console.log((await repo.cli(["lint"])).stdout, (await repo.run(["--baseline", first.file])).stdout);
  });
});
