import { expect, test } from "vitest";
import { pullThatCalls } from "../support/pull.js";
import { unzipped } from "../support/zip.js";

test("the page's commands start routecheck as the comment's do", async () => {
  const { hub, repo } = await pullThatCalls("lookup");
  await repo.onPull({ env: { GITHUB_ACTION_REPOSITORY: "acme/routecheck", GITHUB_ACTION_REF: "v1" } });
  const page = (await unzipped(hub.artifacts[0].zip))["report.html"];
  const commands = page.match(/(?<="command":")[^"]*/g);
  expect(new Set(commands.map((command) => command.split(" run ")[0]))).toEqual(
    new Set(["npx --yes --allow-git=root git+http://github.localhost/acme/routecheck.git#v1"]),
  );
});
