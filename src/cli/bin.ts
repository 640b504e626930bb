#!/usr/bin/env node
import type { Host } from "./host.js";
import { main, reportFailure } from "./main.js";
import { runAsProcess } from "./process.js";

const hostWith = (signal: AbortSignal): Host => ({
  cwd: process.cwd(),
  env: process.env,
  stdout: process.stdout,
  stderr: process.stderr,
  signal,
});

void runAsProcess(
  (signal) => main(process.argv.slice(2), hostWith(signal)),
  (error) => reportFailure(error, hostWith(AbortSignal.abort())),
);
