import { expect, test } from "vitest";
import { throughDist } from "../support/product/start.js";
import { pullThatCalls } from "../support/pull.js";

test("the label covers the break that was seen across shards, and in a holdout case", async () => {
  throughDist();
  const { repo, push } = await pullThatCalls("lookup", { holdout: true });
  const inShards = async (runId, event) => {
    for (const shard of ["1/2", "2/2"]) await repo.onPull({ runId, inputs: { shard }, checkOutHead: true, ...event });
    return (await repo.onPull({ runId, inputs: { reports: "artifacts" }, ...event })).status;
  };
  expect(await inShards(1, repo.label())).toBe(0);
  push("other");
  expect(await inShards(2)).toBe(1);
});

const OTHER = { action: "labeled", label: { name: "size/S" } };

test("a label whose own run is replaced counts on the commit that it was given on, and on no later one", async () => {
  const { hub, repo, push } = await pullThatCalls("lookup");
  await repo.onPull();
  const replaced = { id: 50, event: "pull_request", head_branch: "topic", head_repository_id: hub.pull.head.repo.id };
  hub.runs.set(50, { ...replaced, head_sha: push("other"), created_at: hub.now() });
  repo.label();
  expect((await repo.onPull(OTHER)).status).toBe(0);
  repo.label();
  push("b");
  expect((await repo.onPull(OTHER)).status).toBe(1);
});
