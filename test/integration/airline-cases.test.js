import { describe, expect, test } from "vitest";
import { airlineFiles, rewordingAirline } from "../support/airline.js";
import { hasCorpus, NO_CORPUS, project } from "../support/project.js";
import { repository } from "../support/runner.js";
import { model, SUITE } from "../support/shop.js";
import { serveGitHub } from "../support/stand-in-github.js";

/** One line is written by hand. */
async function written() {
  const server = await model(rewordingAirline());
  const own = project(airlineFiles());
  await own.cli(["init", "cases/tools.json", "--system", "cases/policy.md", "--empty", "--base-url", server.url]);
  own.write({ [SUITE]: `${own.read(SUITE)}ignore: [think, calculate]\n` });
  await own.cli(["add", "--all", "cases/logs/a.jsonl"]);
  own.commit();
  return own;
}

describe.skipIf(!hasCorpus)(`what add writes from the airline's logs (skipped if ${NO_CORPUS})`, () => {
  test("passes an agent that words things anew, and takes a renamed parameter in one command and one push", async () => {
    const own = await written();
    const paths = own.git("ls-files", "cases").split("\n");
    const repo = repository(await serveGitHub(), Object.fromEntries(paths.map((path) => [path, own.read(path)])));
    const standing = ({ report }) => report.cases.map(({ critical, head }) => critical && head.passed === head.trials);
    expect(standing(await repo.onMain())).toEqual(Array(25).fill(true));

    const tools = { "cases/tools.json": own.read("cases/tools.json").replaceAll('"reservation_id"', '"booking_id"') };
    repo.propose(tools);
    const blocked = await repo.onPull();
    expect(blocked.status).toBe(1);
    await repo.onPull(repo.label());

    const { stdout } = await own.write({ ...tools, "report.json": blocked.report }).cli(["update", "report.json"]);
    expect(stdout).toContain("Renamed reservation_id to booking_id");
    expect(stdout).not.toContain("Left alone");
    repo.propose({ "cases/added.yaml": own.read("cases/added.yaml") });
    const after = await repo.onPull();
    expect([after.status, after.report.verdict]).toEqual([0, "pass"]);
    expect(standing(await own.run())).toEqual(Array(25).fill(true));
  });
});
