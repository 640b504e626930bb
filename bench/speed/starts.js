// The starts and the time of the LangGraph example, as a command and as a server. It needs examples/.venv.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const CASES = 20;
const examples = join(import.meta.dirname, "../../examples");
const python = join(examples, ".venv/bin/python");
// The shell notes each start, and then becomes the program.
const counted = (...words) => ["sh", "-c", 'echo >> "$STARTS"; exec "$@"', "sh", python, ...words];

const AGENTS = {
  command: { command: counted(join(examples, "python/langgraph_agent.py")) },
  server: {
    server: {
      command: counted("-m", "uvicorn", "langgraph_server:app", "--port", "{port}"),
      cwd: join(examples, "python"),
      request: { path: "/chat", body: { message: "{prompt}" } },
    },
  },
};

function timed(program, args, options) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} ended with ${status}: ${stdout}${stderr}`);
  return performance.now() - started;
}

export async function measureStarts(dir) {
  if (!existsSync(python)) return console.log("LangGraph: skipped, since there is no examples/.venv");
  const model = spawn(process.execPath, [join(import.meta.dirname, "model.js"), "0", "Infinity"]);
  const port = Number(await once(model.stdout, "data"));
  const log = join(dir, "starts");
  const env = {
    PATH: process.env.PATH,
    OPENAI_API_KEY: "none",
    OPENAI_BASE_URL: `http://127.0.0.1:${port}/v1`,
    STARTS: log,
  };
  const cases = Array.from({ length: CASES }, (_, n) => ({
    id: `c${n}`,
    prompt: `Use lookup_order for ord_${n}`,
    expect: { calls: ["lookup_order"] },
  }));
  try {
    const load = () => timed(python, ["-c", "import langgraph_agent"], { cwd: join(examples, "python"), env });
    const oneStart = Math.min(load(), load());
    for (const [name, agent] of Object.entries(AGENTS)) {
      writeFileSync(log, "");
      writeFileSync(join(dir, "suite.yaml"), JSON.stringify({ agent, cases }));
      const time = timed(process.execPath, [join(examples, "../dist/cli.js"), "run", "suite.yaml"], { cwd: dir, env });
      const starts = readFileSync(log, "utf8").length;
      console.log(
        `LangGraph as a ${name}, ${CASES} cases: ${(starts / CASES).toFixed(2)} starts a case, ${(time / oneStart).toFixed(1)} × the time of one start`,
      );
    }
  } finally {
    model.kill();
  }
}
