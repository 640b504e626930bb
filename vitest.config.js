import { defineConfig } from "vitest/config";

// Unit tests import the source. The core tests start dist/, and the integration tests need what .ci/run installs.
const project = (name, include) => ({
  test: { name, include, testTimeout: 240_000, hookTimeout: 120_000 },
});

export const unit = project("unit", ["test/unit/**/*.test.js"]);

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      unit,
      project("core", ["test/*.test.js", "test/!(unit|integration)/*.test.js"]),
      project("integration", ["test/integration/*.test.js"]),
      project("picture", ["scripts/comment-picture.test.js"]),
    ],
  },
});
