import { defineConfig } from "vitest/config";

const project = (name, include, more) => ({
  test: { name, include, testTimeout: 240_000, hookTimeout: 120_000, ...more },
});

// Files share a worker, since loading the modules anew would take longer than most files' tests.
const SHARED = { isolate: false };

// Unit tests import the source. The core tests run the whole product, and the integration tests need what .ci/run installs.
export const unit = project("unit", ["test/unit/**/*.test.js"], SHARED);

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      unit,
      project("core", ["test/*.test.js", "test/!(unit|integration)/*.test.js"], {
        ...SHARED,
        globalSetup: "test/support/product/build.js",
      }),
      project("integration", ["test/integration/*.test.js"]),
      project("picture", ["scripts/comment-picture.test.js"]),
    ],
  },
});
