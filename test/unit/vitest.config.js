import { defineConfig } from "vitest/config";

// For Stryker, which runs the unit tests alone. Loading the modules anew for each file would take most of its time.
export default defineConfig({
  test: {
    include: ["test/unit/*.test.js"],
    setupFiles: ["test/support/seeded-chance.js"],
    testTimeout: 240_000,
    isolate: false,
  },
});
