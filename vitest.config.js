import { defineConfig } from "vitest/config";

// The integration tests need the programs that .ci/run installs; the others need only Node and git.
const project = (name, include) => ({ test: { name, include, testTimeout: 240_000, hookTimeout: 120_000 } });

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [project("core", ["test/*.test.js"]), project("integration", ["test/integration/*.test.js"])],
  },
});
