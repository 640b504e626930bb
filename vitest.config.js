import { defineConfig } from "vitest/config";

// Unit tests import the source. The core tests run the whole product, and the integration tests need what .ci/run installs.
const project = (name, include, more) => ({
  test: { name, include, testTimeout: 240_000, hookTimeout: 120_000, ...more },
});

export const unit = project("unit", ["test/unit/**/*.test.js"]);

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      unit,
      project("core", ["test/*.test.js", "test/!(unit|integration)/*.test.js"], {
        globalSetup: "test/support/product/build.js",
        // Files share a worker, and so its residents.
        isolate: false,
      }),
      project("integration", ["test/integration/*.test.js"]),
      project("picture", ["scripts/comment-picture.test.js"]),
    ],
  },
});
