import { defineConfig } from "vitest/config";
import { unit } from "../../vitest.config.js";

// For Stryker, which runs the unit tests alone.
export default defineConfig({ test: { ...unit.test, setupFiles: "test/support/own-coverage.js" } });
