import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Definition, Watcher } from "../../core/agent.js";
import { unique } from "../../core/collections.js";
import { asList, mapLeaves, tryParseJson } from "../../core/json.js";
import type { Env } from "../../core/secrets.js";
import { noteInputs } from "../files/inputs.js";
import { isFile, isInside } from "../files/names.js";
import { repositoryRoot, tryGit } from "../git.js";
import { bundledFile } from "../process/bundle.js";
import { isCode } from "./code.js";
import { watched } from "./variables.js";

const NOT_THE_USERS = /[\\/](node_modules|site-packages|\.?venv|\.git|[^\\/]+\.(egg|dist)-info)([\\/]|$)/;
const BUNDLE = dirname(bundledFile("watch.cjs"));

export const isInstalled = (path: string): boolean => NOT_THE_USERS.test(path);

/** Python reads a module's compiled copy in place of its source. */
const sourceOf = (path: string): string => path.replace(/__pycache__[\\/]([^\\/.]+)\.[^\\/]*$/, "$1.py");

export interface FilesRead {
  /** What was read or looked for, and not written. */
  read: string[];
  listed: string[];
}

/** The untracked files that a variable points at, as a step that signs in leaves them. They are no part of a change. */
export async function machineFiles(env: Env, cwd: string): Promise<Set<string>> {
  const root = repositoryRoot(cwd);
  const named = unique(Object.values(env).map((value) => resolve(cwd, value ?? "")));
  const files = named.filter((path) => root && isInside(root, path) && isFile(path) && !isCode(path));
  if (!root || files.length === 0) return new Set();
  const untracked = await tryGit(root, ["--literal-pathspecs", "ls-files", "-z", "--others", "--", ...files]);
  return new Set(untracked?.split("\0").flatMap((path) => (path ? join(root, path) : [])));
}

/** Collects the files that Node and Python processes use. Other programs report nothing. */
export class Watch implements Watcher {
  /** The system prompts and tools that the processes sent. */
  readonly requests = new Set<string>();
  /** What the cases' setups used. It is kept apart, since it does not show that the agent itself reports anything. */
  ofSetups?: FilesRead;
  #log?: string;
  #known = { size: 0, use: { read: [], listed: [] } as FilesRead };

  /** `marks` are further variables for every process, and `adjust` is applied to each environment first. */
  constructor(
    readonly machineFiles: ReadonlySet<string>,
    private readonly marks: Env = {},
    private readonly adjust: (env: Env) => Env = (env) => env,
  ) {}

  environment(given: Env): Env {
    if (!this.#log) {
      this.#log = join(mkdtempSync(join(tmpdir(), "routecheck-")), "files");
      writeFileSync(this.#log, "");
    }
    const own = {
      ...this.marks,
      ROUTECHECK_FILE_LOG: this.#log,
      NODE_OPTIONS: `--require ${JSON.stringify(bundledFile("watch.cjs"))}`,
      PYTHONPATH: bundledFile("python"),
    };
    return watched(this.adjust(given), JSON.stringify(own));
  }

  noteSetup({ read, listed }: FilesRead): void {
    const known = this.ofSetups ?? { read: [], listed: [] };
    this.ofSetups = { read: unique([...known.read, ...read]), listed: unique([...known.listed, ...listed]) };
  }

  sawRequest({ system = "", tools }: Pick<Definition, "system" | "tools">): void {
    mapLeaves([system, tools], (leaf) => {
      if (typeof leaf === "string") this.requests.add(leaf);
      return leaf;
    });
  }

  /** The users' own files so far, wherever they are. */
  get filesRead(): FilesRead {
    const size = this.#log ? statSync(this.#log).size : 0;
    if (!this.#log || size === this.#known.size) return this.#known.use;
    const entries = unique(readFileSync(this.#log, "utf8").split("\n")).map((line) => asList(tryParseJson(line)));
    const pathsOf = (wanted: string): string[] =>
      entries.flatMap(([use, path]) => (use === wanted && typeof path === "string" ? path : []));
    const isUsers = (path: string): boolean =>
      !isInstalled(path) && !isInside(BUNDLE, path) && !this.machineFiles.has(path);
    const written = new Set(pathsOf("write"));
    const read = pathsOf("read").filter((path) => !written.has(path));
    const use = { read: unique(read.map(sourceOf)).filter(isUsers), listed: pathsOf("list").filter(isUsers) };
    this.#known = { size, use };
    return use;
  }

  close(): void {
    noteInputs(() => this.filesRead.read);
    if (this.#log) rmSync(dirname(this.#log), { recursive: true, force: true, maxRetries: 3 });
  }
}
