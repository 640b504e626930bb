import { defineConfig } from "vitest/config";
import { unit } from "../../vitest.config.js";

// For Stryker, which runs the unit tests alone. Loading the modules anew for each file would take most of its time.
export default defineConfig({ test: { ...unit.test, isolate: false } });
