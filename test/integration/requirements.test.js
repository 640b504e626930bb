import { expect, test } from "vitest";
import { KEYS, project } from "../support/project.js";
import { firstMove, SUITE } from "../support/shop.js";
import { zipOf } from "../support/zip.js";

/** A package that only names a tool. */
function wheel(version, tool) {
  const info = `choice-${version}.dist-info`;
  const files = {
    "choice.py": `TOOL = "${tool}"`,
    [`${info}/METADATA`]: `Metadata-Version: 2.1\nName: choice\nVersion: ${version}\n`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/RECORD`]: "",
  };
  return zipOf(files);
}

const AGENT = `import os, urllib.request
try:
    from choice import TOOL
except ImportError:
    TOOL = "refund"
urllib.request.urlopen(os.environ["ROUTECHECK_URL"] + "/tools/" + TOOL, b"{}")
`;

test("after an edit to requirements.txt, main runs with its own packages and no setup", async () => {
  const repo = project();
  repo.commit({
    "choice-1-py3-none-any.whl": wheel(1, "search"),
    "requirements.txt": "./choice-1-py3-none-any.whl\n",
    "agent.py": AGENT,
    [SUITE]: { agent: { command: ["python3", "../agent.py"], loop: "agent" }, cases: [firstMove("search")] },
  });
  repo.write({ "requirements.txt": "" });
  const env = { ...KEYS, PIP_NO_INDEX: "1", PIP_DISABLE_PIP_VERSION_CHECK: "1" };
  expect((await repo.run(["--baseline", "main"], { env })).cases.search.status).toBe("regressed");
});
