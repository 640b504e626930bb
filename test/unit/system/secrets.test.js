import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { Secrets } from "../../../src/core/secrets.js";
import { addIgnoredFiles, isEnvFile, secretsOf, valuesInUntracked } from "../../../src/system/secrets.js";
import { project } from "../../support/project.js";

const VALUE = "pelican-stair";
const TOKEN = "9f8e7d6c5b4a3928";
const valuesOf = (secrets) => secrets.all.map(({ value }) => value);
const foundIn = (env, files) => secretsOf(env, project(files).dir);

test.each([
  ["the shell's", ["HOME", "LC_ALL", "Path", "NODE_OPTIONS", "GITHUB_SHA", "RUNNER_NAME", "INPUT_SUITE"], []],
  ["unknown", ["WHATEVER", "MY_HOME", "HOME_DB", "KEY_NAME", "TOPSECRET_X"], [true]],
  ["a secret's", ["API_KEY", "db_password", "SECRET_X", "X_BEARER_Y", "X_CREDENTIAL", "AWS_ACCESS_KEY_ID"], [false]],
  ["a secret's among the runner's", ["INPUT_GITHUB-TOKEN", "ROUTECHECK_API_KEY"], [false]],
])("a variable whose name is %s is passed over, suspected or believed", (_, names, suspected) => {
  for (const name of names)
    expect(
      foundIn({ [name]: VALUE, UNSET: undefined }).all.map(({ isSuspected }) => isSuspected),
      name,
    ).toEqual(suspected);
});

test.each([
  ["data/file.json", false],
  [`./missing${delimiter}data/file.json`, false],
  [`password${delimiter}data/file.json`, true],
  ["redis://:heron-road@db.example", true],
  ["./a://tmp:heron-road@db.example", true],
  ["data/missing.json", true],
  ["plainword", true],
  [`password${delimiter}/`, true],
])("the value %s, which may be a path, is secret: %s", (value, isSecret) => {
  expect(valuesOf(foundIn({ X: value }, { "data/file.json": "", plainword: "" })).includes(value)).toBe(isSecret);
});

test.each([
  ["postgres://app:heron%21road+1@db.example/app", ["heron%21road+1", "heron!road+1"]],
  ["https://heron-road@git.example/app", ["heron-road"]],
  ["Server=db;Password=heron-road;User=application", ["heron-road"]],
  ["pwd=heron-road mypwd=otter-bridge", ["heron-road"]],
  [`https://hooks.example/${TOKEN}?sig=${TOKEN}a`, [TOKEN, `${TOKEN}a`]],
  [`one ${TOKEN}== two`, [`${TOKEN}==`]],
  [`no-digit-in-this-long-word ${TOKEN.slice(1)} ${TOKEN}.example`, []],
  [' {"a": ["heron-road"], "b": "db://u:otter-bridge@h"}', ["otter-bridge", "heron-road", "db://u:otter-bridge@h"]],
  [`{"a": "one ${TOKEN}"}`, [`one ${TOKEN}`, TOKEN]],
])("of %s, a program may print %j alone", (value, parts) => {
  const [whole, ...others] = foundIn({ X_KEY: value }).all;
  expect([whole.value, others]).toEqual([
    value.trim(),
    parts.map((part) => expect.objectContaining({ value: part, isSuspected: true })),
  ]);
});

test.each([
  [".env", true],
  [".env.local", true],
  ["prod.env", true],
  [".envrc", false],
  ["app.env.ts", false],
])("%s holds variables: %s", (name, holds) => {
  expect(isEnvFile(project({ [name]: "" }).path(name))).toBe(holds);
});

test("the .env files above a folder count only inside a repository", () => {
  const repo = project({
    ".env": "A=heron-road\rB=otter-bridge\r\n",
    "app/.env": `C=${VALUE}`,
    "app/x": "D=no-env-file",
  });
  expect(valuesOf(secretsOf({}, repo.path("app")))).toEqual([VALUE]);
  repo.commit();
  expect(valuesOf(secretsOf({}, repo.path("app")))).toEqual([VALUE, "heron-road", "otter-bridge"]);
});

test("a value is public only if git holds all of it, outside a .env file", () => {
  const repo = project();
  repo.commit({ "deploy.yaml": "stage: production", "a/x.env": "heron-road", "a/.env.test": "otter-bridge" });
  repo.write({ "untracked.txt": VALUE });
  const env = { A: "production", B: "heron-road", C: "otter-bridge", D: VALUE, E: "production\nkey", F: "pro.uction" };
  expect(Object.values(env).map(secretsOf(env, repo.dir).text)).toEqual(["production", ...Array(5).fill("[masked]")]);
  expect(foundIn(env).text("production")).toBe("[masked]");
});

test.each([
  ["login.yaml", 'user: shop\n  "pass word": "k1te",\n', ["shop", "k1te"]],
  ["login.ini", "word = 'a=b' ;", ["a=b"]],
  ["address", "db://u:k1te@h", ["db://u:k1te@h", "k1te"]],
  ["login.json", '{"a": {"b": "k1te"}}', ["k1te"]],
  ["login.js", "word = 'k1te'", []],
])("the untracked file %s holds values", (name, text, values) => {
  const repo = project({ [name]: text });
  expect(valuesInUntracked([repo.path(name)], repo.dir).filter(Boolean)).toEqual(values);
});

test("a tracked file holds no secret", () => {
  const repo = project();
  repo.commit({ "a/tracked": "kite" });
  repo.write({ "a/new": "k1te" });
  expect(valuesInUntracked(["a/tracked", "a/new"].map(repo.path), repo.path("a")).filter(Boolean)).toEqual(["k1te"]);
});

test("the single words in small files that git ignores are suspected", () => {
  const [repo, outside] = [project(), project({ "local.yaml": "a: outside-value" })];
  const files = {
    "local.yaml": `a: ${VALUE}\nb: two long words`,
    "local.edge": "a: heron-road\n".padEnd(8192),
    "local.big": "a: in-a-large-file\n".padEnd(8193),
    "local.js": "a = 'in-some-code'",
    "unignored.yaml": "a: not-ignored",
  };
  repo.commit({ ".gitignore": "local.*" });
  repo.write(files);
  const secrets = new Secrets();
  addIgnoredFiles(secrets, [outside.path("local.yaml")], outside.dir);
  addIgnoredFiles(
    secrets,
    [outside.path("local.yaml"), ...["local.gone", ...Object.keys(files)].map(repo.path)],
    repo.dir,
  );
  expect(secrets.all).toEqual([
    { name: "local.yaml", value: VALUE, isSuspected: true },
    { name: "local.edge", value: "heron-road", isSuspected: true },
  ]);
});
