// Stryker sends all the coverage so far after each file. Files share a worker here, so that would run out of memory.
const coverage = globalThis.__stryker__?.mutantCoverage;
if (coverage) coverage.perTest = {};
