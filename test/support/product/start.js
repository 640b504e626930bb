// Starts the command line or the action. Loading the product costs many times what a small run does, so the core tests
// hand their runs to a resident, a process that has it loaded already. Other tests start dist/.
import { fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { inject, onTestFinished } from "vitest";
import { BASE_ENV, execute } from "../execute.js";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const NO_THROTTLE = ["--require", pathOf("no-throttle.cjs")];
const PROGRAMS = {
  cli: { node: process.execPath, argv: [pathOf("../../../dist/cli.js")], readAtStart: ["NODE_OPTIONS", "CI"] },
  action: {
    node: process.env.ACTION_NODE ?? process.execPath,
    argv: [...NO_THROTTLE, pathOf("../../../dist/index.js")],
    readAtStart: ["NODE_OPTIONS"],
  },
};

let wantsDist = false;

/** For the rest of this test, each run is a new process of dist/: for a whole story, or one that signals its process. */
export function throughDist() {
  wantsDist = true;
  onTestFinished(() => {
    wantsDist = false;
  });
}

/** The residents that wait for a run, each with what it was started with. */
const idle = new Map();

function startResident(node, env) {
  const resident = fork(inject("resident"), {
    execPath: node,
    execArgv: NO_THROTTLE,
    env: { ...BASE_ENV, GITHUB_API_URL: "http://127.0.0.1:9", ...env },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  return resident.on("exit", () => idle.delete(resident));
}

/** A variable that is read at the start cannot be changed for one run, so each value has residents of its own. */
async function playInResident({ node, readAtStart }, run) {
  const fixed = Object.fromEntries(readAtStart.map((name) => [name, run.env[name]]));
  const start = JSON.stringify([node, fixed]);
  const resident = [...idle.keys()].find((waiting) => idle.get(waiting) === start) ?? startResident(node, fixed);
  idle.delete(resident);
  const result = await playIn(resident, run);
  idle.set(resident, start);
  return result;
}

function playIn(resident, run) {
  return new Promise((resolve, reject) => {
    const onExit = (status, signal) => reject(new Error(`The resident ended with ${signal ?? status} during the run.`));
    let isOver = false;
    // Unlike a signal, this lets it end the agents that it started.
    onTestFinished(() => {
      if (!isOver && resident.connected) resident.disconnect();
    });
    resident.once("exit", onExit).once("message", (result) => {
      isOver = true;
      resident.off("exit", onExit);
      resolve(result);
    });
    resident.send(run);
  });
}

/** Gives `status`, `stdout` and `stderr`. `onStart` is handed the run's process, which is then its own. */
export function startProduct(program, args, { cwd, env, onStart }) {
  const { node, argv } = PROGRAMS[program];
  const needsOwnProcess = wantsDist || onStart || !inject("resident");
  if (needsOwnProcess) return execute(node, [...argv, ...args], { cwd, env, onStart });
  return playInResident(PROGRAMS[program], { program, args, cwd, env: { ...BASE_ENV, ...env } });
}
