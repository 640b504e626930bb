import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { BASE_ENV, KEYS, project } from "../support/project.js";
import { startAction } from "../support/runner.js";
import { BROKEN, byDescription, model, SUITE, shop } from "../support/shop.js";

const PATIENTLY = { timeout: 60_000, interval: 300 };

async function startGitea() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  const url = `http://127.0.0.1:${port}`;
  const home = project({
    "app.ini": `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nOFFLINE_MODE = true\nDISABLE_SSH = true
[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n[log]\nLEVEL = error\n`,
  });
  const options = { env: { ...BASE_ENV, HOME: home.dir, USER: "git", GITEA_WORK_DIR: home.dir }, encoding: "utf8" };
  const gitea = (...args) => execFileSync("gitea", [...args, "--config", home.path("app.ini")], options);
  gitea("migrate");
  gitea(
    "admin",
    "user",
    "create",
    "--username",
    "acme",
    "--random-password",
    "--email",
    "acme@example.com",
    "--must-change-password=false",
  );
  const token = gitea("admin", "user", "generate-access-token", "--username", "acme", "--scopes", "all", "--raw")
    .trim()
    .split("\n")
    .at(-1);
  const server = spawn("gitea", ["web", "--config", home.path("app.ini")], { ...options, stdio: "ignore" });
  onTestFinished(() => server.kill("SIGKILL") && once(server, "exit"));
  const api = async (method, path, body) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  };
  await expect.poll(async () => (await api("GET", "/version")).status, PATIENTLY).toBe(200);
  return { url, token, api };
}

test("on a real Gitea, a regression is commented on and cannot be merged until it is fixed", async () => {
  const [{ url, token, api }, server] = await Promise.all([startGitea(), model(byDescription)]);
  const REPO = "/repos/acme/shop";
  const author = project();
  const authenticated = ["-c", `http.extraheader=Authorization: token ${token}`];
  const push = (branch, suite) => {
    const sha = author.commit({ [SUITE]: suite });
    author.git(...authenticated, "push", "-q", `${url}/acme/shop.git`, `HEAD:refs/heads/${branch}`);
    return sha;
  };
  await api("POST", "/user/repos", { name: "shop", private: true, default_branch: "main" });
  push("main", shop(server));
  expect(
    (
      await api("POST", `${REPO}/branch_protections`, {
        rule_name: "main",
        enable_status_check: true,
        status_check_contexts: ["Tool routing"],
      })
    ).status,
  ).toBe(201);
  const broken = push("topic", shop(server, BROKEN));
  await expect
    .poll(
      async () => (await api("POST", `${REPO}/pulls`, { title: "Reword", head: "topic", base: "main" })).status,
      PATIENTLY,
    )
    .toBe(201);

  // Gitea's runner checks out the head, not a merge; and the credentials are not left behind.
  async function check(sha) {
    await expect
      .poll(async () => (await api("GET", `${REPO}/pulls/1`)).body, PATIENTLY)
      .toMatchObject({ head: { sha }, mergeable: true });
    const checkout = project();
    checkout.git(...authenticated, "clone", "-q", "--depth=1", "--branch=topic", `${url}/acme/shop.git`, ".");
    const payload = { action: "synchronized", pull_request: (await api("GET", `${REPO}/pulls/1`)).body };
    const env = {
      ...KEYS,
      GITHUB_SERVER_URL: url,
      GITHUB_API_URL: `${url}/api/v1`,
      GITHUB_REPOSITORY: "acme/shop",
      GITHUB_SHA: sha,
      GITHUB_RUN_ID: "1",
    };
    const { status, stdout } = await startAction({
      cwd: checkout.dir,
      event: "pull_request",
      payload,
      inputs: { "github-token": token },
      env,
    });
    expect(stdout).not.toContain("was not posted");
    return { status, comments: (await api("GET", `${REPO}/issues/1/comments`)).body };
  }
  const merge = () => api("POST", `${REPO}/pulls/1/merge`, { Do: "merge" });

  const red = await check(broken);
  expect(red).toMatchObject({ status: 1, comments: [{ body: expect.stringContaining("1 critical path regressed") }] });
  await expect
    .poll(merge, PATIENTLY)
    .toMatchObject({ status: 405, body: { message: expect.stringMatching(/status checks/i) } });
  const green = await check(push("topic", shop(server, { system: "Be brief." })));
  expect(green).toMatchObject({
    status: 0,
    comments: [{ id: red.comments[0].id, body: expect.stringContaining("✅") }],
  });
  await expect.poll(merge, PATIENTLY).toMatchObject({ status: 200 });
});
