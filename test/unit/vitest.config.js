import { defineConfig } from "vitest/config";

// For Stryker, which runs the unit tests alone.
export default defineConfig({ test: { include: ["test/unit/*.test.js"] } });
