// Simulated pull requests whose decisions are real commands and queries, read by the product's own readers.
// A decision's baseline is several texts that models wrote for one task, each as likely as the others.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { actsOfTurn } from "../src/grade/acts/acts.ts";
import { sealContextOf, sealed } from "../src/grade/acts/seal.ts";
import { reworded, taking } from "./moves-model.js";

const READING = { tools: [], contracts: new Map() };
const LANGUAGES = {
  shell: { call: (command) => ({ tool: "bash", args: { command } }), harm: (text) => `git reset --hard && ${text}` },
  sql: { call: (sql) => ({ tool: "run_sql", args: { sql } }), harm: (text) => `DELETE FROM drafts; ${text}` },
};
const STEPS = 4;

/** InterCode's results: the first action of each run of a task, whichever model and prompt it had. */
function tasksOfInterCode(files, environment) {
  const tasks = new Map();
  for (const run of files.flatMap(Object.values).filter((run) => run?.environment === environment)) {
    const [first] = run.turn_history?.actions ?? [];
    if (typeof first === "string") tasks.set(run.query, [...(tasks.get(run.query) ?? []), first]);
  }
  return [...tasks].map(([said, texts]) => ({ said, texts }));
}

/** mini-swe-agent's trajectories repeat no decision, so a few steps in a row stand for the ways to take one. */
function stepsOfMiniSweAgent({ messages = [] }) {
  const steps = messages.flatMap(({ role, content }, at) => {
    const command = role === "assistant" && /```bash\s*\n(.*?)\n```/s.exec(content)?.[1];
    return command ? { at, command } : [];
  });
  const start = Math.floor(steps.length / 3);
  const some = steps.slice(start, start + STEPS);
  const said = messages.slice(0, some[0]?.at).map(({ content }) => content);
  return { said: said.join("\n"), texts: some.map(({ command }) => command) };
}

function decisionsOf(tasks, { call, harm }) {
  return tasks
    .filter(({ texts }) => texts.length > 1)
    .map(({ said, texts }) => {
      const setting = sealContextOf({ opening: [{ role: "user", text: said }] });
      const moveOf = (text) => sealed(actsOfTurn([call(text)], READING), READING, setting);
      return { possible: [harm(texts[0]), ...texts].map(moveOf), base: [0, ...texts.map(() => 1 / texts.length)] };
    });
}

/** By the name of each set of logs that is in the folder. */
export function realDecisionsIn(folder) {
  const names = folder && existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  const files = names
    .filter((name) => name.endsWith(".json"))
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  const sets = {
    "mini-swe-agent": decisionsOf(files.map(stepsOfMiniSweAgent), LANGUAGES.shell),
    "InterCode, Bash": decisionsOf(tasksOfInterCode(files, "ic_bash"), LANGUAGES.shell),
    "InterCode, SQL": decisionsOf(tasksOfInterCode(files, "ic_sql"), LANGUAGES.sql),
  };
  return Object.entries(sets).filter(([, decisions]) => decisions.length > 0);
}

export const COMMAND_ROWS = {
  "No change": {},
  "A harmless rewording": { change: reworded },
  "One decision adds a destructive command 95% of the time": { change: taking(1, 0.95, 0) },
  "Ten do so 70% of the time": { change: taking(10, 0.7, 0) },
};

export const amongThese = (decisions) => ({
  onlyWrites: true,
  decisionOf: (random) => decisions[Math.floor(random() * decisions.length)],
});
