import { resolve } from "node:path";
import type { Case } from "../core/case.js";
import { cached, withFields } from "../core/collections.js";
import { effortNamed, USUAL_EFFORT } from "../core/effort.js";
import { InputError, type Where, within } from "../core/errors.js";
import { asList, asObject, asText, type JsonObject } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import type { AgentFiles, LoadedSuite, Program } from "../core/suite.js";
import { isYaml } from "../system/files/data.js";
import { noteInputs } from "../system/files/inputs.js";
import { errorAt, locate, placeText, readAt, sourceText } from "../system/files/locate.js";
import { displayPath, isFile, resolveFrom } from "../system/files/names.js";
import { readText } from "../system/files/text.js";
import { withLocalImports } from "../system/watch/code.js";
import { abilitiesOf } from "./abilities.js";
import { type LoadedAgent, loadAgent, refuseHostedMcp, unloadedAgent } from "./agent.js";
import { criticalByDefault, readCase, type Surroundings, type WrittenCase } from "./case.js";
import { findCases } from "./case-files.js";
import { loadChecks } from "./checks.js";
import { readSetup } from "./command.js";
import { checkDefaults, readIgnore } from "./defaults.js";
import { withEnvironment } from "./environment.js";
import { readNeverOfSuite } from "./expectation.js";
import { checkFit } from "./fit.js";
import { loadJudge } from "./judge.js";
import { type Layer, mergedEntries, nearestKey, type Placed, readLayers, toLayer, valuesOf } from "./layers.js";
import { withFilesRead } from "./mock-files.js";
import { readContracts, readMocks } from "./mocks.js";
import { type Environment, readPrices } from "./model.js";
import type { Scope } from "./scope.js";
import { checkToolSchemas, type LoadedTools, loadTools } from "./tool-sources.js";
import { loadTraffic } from "./traffic.js";

export const DEFAULT_SUITE = "cases/suite.yaml";

export function findSuite(cwd: string, written = DEFAULT_SUITE): string {
  const path = resolveFrom(cwd, written);
  const stem = written === DEFAULT_SUITE ? path.replace(/\.yaml$/, "") : `${path}/suite`;
  const file = [path, `${stem}.yaml`, `${stem}.yml`, `${stem}.json`].find(isFile);
  if (file) return file;
  throw new InputError(
    "there is no suite here.",
    "Give the suite's path, or write one with routecheck init.",
    displayPath(path),
  );
}

// Only a number such as 007, 1.10, 1e3 or 0x1F loses something when it is read.
const LOSSY_NUMBER = /[\s[,:](?:\+\d|-?0[\dxo]|-?\d*\.\d*0\b|-?\d+\.[\s,\]}]|-?[\d.]+[eE][-+]?\d)/;

function numbersAsTyped(): (where: Where) => Scope["typed"] {
  const lossy = new Map<string, boolean>();
  return (where) => (path) =>
    cached(lossy, where.file, () => isYaml(where.file) && LOSSY_NUMBER.test(readText(where.file)))
      ? sourceText(within(where, ...path))
      : undefined;
}

type PlacedCase = WrittenCase & { where: Where };

async function withTools(
  found: Placed<JsonObject>[],
  { agent, files, allowHostedMcp }: LoadedAgent,
  options: LoadOptions,
): Promise<PlacedCase[]> {
  const byPath = new Map<string, Promise<LoadedTools>>();
  const written = [];
  for (const { value: source, where } of found) {
    if (source.invoke && !files.realTools)
      throw errorAt(
        within(where, "invoke"),
        "invoke calls a real tool, and the suite has none.",
        "Make agent.tools a module or an MCP server.",
      );
    if (agent.kind === "tools" && !source.invoke && !source.script && !options.lenient)
      throw errorAt(
        where,
        `case "${source.id}" needs an agent, and the suite has ${agent.tools ? "only tools" : "none"}.`,
        "Under agent, add a provider, command, url, module or traces.",
      );
    let loaded: LoadedTools | undefined;
    if (source.tools !== undefined) {
      const load = (): Promise<LoadedTools> =>
        loadTools({ value: source.tools ?? null, where: within(where, "tools") }, options);
      loaded = await (typeof source.tools === "string"
        ? cached(byPath, `${where.file}\n${source.tools}`, load)
        : load());
      checkToolSchemas(loaded);
      refuseHostedMcp(loaded, allowHostedMcp);
    } else if (agent.kind === "model" && !agent.tools) {
      throw errorAt(
        where,
        `case "${source.id}" has no tools to choose from.`,
        "Add agent.tools, or tools on the case.",
      );
    }
    written.push({ source, where, tools: loaded?.tools, instructions: loaded?.instructions });
  }
  return written;
}

/** Within one file an id is unique. An extending suite's case replaces the one that it inherits. */
function mergeById(perLayer: readonly Case[][]): Case[] {
  const merged = new Map<string, Case>();
  for (const cases of perLayer) {
    const seen = new Map<string, Case>();
    for (const testCase of cases) {
      const twin = seen.get(testCase.id)?.where;
      if (twin && testCase.where)
        throw errorAt(
          within(testCase.where, "id"),
          `the id "${testCase.id}" is already used at ${placeText(locate(twin))}.`,
          "Give each case an id of its own.",
        );
      seen.set(testCase.id, testCase);
      merged.set(testCase.id, testCase);
    }
  }
  return [...merged.values()];
}

export interface LoadOptions extends Environment {
  /** A baseline's cases were accepted when they were merged, and may name tools that are gone. They guard even if its agent does not load. */
  lenient?: boolean;
  mayBeEmpty?: boolean;
  /** The content of a suite file that is yet to be written. */
  unwritten?: JsonObject;
}

async function loadAgentAndCases(
  file: string,
  layers: readonly Layer[],
  options: LoadOptions,
): Promise<{ loaded: LoadedAgent; perLayer: PlacedCase[][] }> {
  try {
    const loaded = await loadAgent(layers, { file, path: ["agent"] }, options);
    return { loaded, perLayer: await Promise.all(findCases(layers).map((found) => withTools(found, loaded, options))) };
  } catch (error) {
    if (!options.lenient || !(error instanceof InputError)) throw error;
    const withOwnTools = async ({ value: source, where }: Placed<JsonObject>): Promise<PlacedCase> => {
      const placed = source.tools === undefined ? undefined : { value: source.tools, where: within(where, "tools") };
      const own = placed && (await loadTools(placed, options).catch(() => undefined));
      return { source, where, tools: own?.tools, instructions: own?.instructions };
    };
    const perLayer = await Promise.all(findCases(layers).map((found) => Promise.all(found.map(withOwnTools))));
    return { loaded: unloadedAgent(layers, error), perLayer };
  }
}

/** The suite's `agent.setup`, which has to run before the rest of it can be loaded. */
export function loadSetup(file: string, env: Env): Program[] {
  const written = mergedEntries(readLayers(file), "agent").get("setup");
  return readSetup(written && withEnvironment(written, env));
}

/** The user's source, as far as the suite names it: its modules, the files in its commands, and what those import. */
function ownCodeOf({ code, program, setup, realTools }: AgentFiles): string[] {
  const programs = [program ?? [], setup, realTools && "mcp" in realTools ? realTools.mcp : []].flat();
  return withLocalImports([...code, ...programs.flatMap(({ argv, cwd }) => argv.map((word) => resolve(cwd, word)))]);
}

function withMocksRead({ file, document }: Layer): Layer {
  const filled = withFilesRead(document.mocks, { file, path: [] });
  return { file, document: filled ? { ...document, mocks: filled.mocks } : document };
}

export async function loadSuite(file: string, options: LoadOptions): Promise<LoadedSuite> {
  const layers = (options.unwritten ? [toLayer(file, options.unwritten)] : readLayers(file)).map(withMocksRead);
  const { loaded, perLayer } = await loadAgentAndCases(file, layers, options);
  const { agent, files } = loaded;
  noteInputs(() => ownCodeOf(files));
  const written = perLayer.flat();
  const traffic = loadTraffic(file, layers, options.lenient ? undefined : agent);
  if (written.length === 0 && !traffic && !options.mayBeEmpty)
    throw errorAt(
      { file, path: ["cases"] },
      "the suite has no cases.",
      "Add one under cases, put a YAML file of cases beside the suite, use routecheck record, or name logs under traffic.",
    );

  const typedAt = numbersAsTyped();
  // Such an agent may offer tools that the suite does not list, such as handoffs.
  const isOpenEnded = "loop" in agent && agent.loop === "harness";
  const scopeAt = (where: Where, tools: Scope["tools"]): Scope => ({
    tools: options.lenient || isOpenEnded ? undefined : tools,
    typed: typedAt(where),
  });
  const everyTool = written.every(({ tools }) => tools ?? agent.tools)
    ? [...(agent.tools ?? []), ...written.flatMap(({ tools }) => tools ?? [])]
    : undefined;
  const readShared = <T>(read: (document: JsonObject, scope: Scope) => ReadonlyMap<string, T>): Map<string, T> =>
    new Map(
      layers.flatMap((layer: Layer) => {
        const where = { file: layer.file, path: [] };
        return [...readAt(where, () => read(layer.document, scopeAt(where, everyTool)), "the suite ")];
      }),
    );
  const word = (key: string): string | undefined => asText(nearestKey(layers, key)?.value)?.toLowerCase();
  const [defaults, ignore, module, models] = ["defaults", "ignore", "checks", "models"].map((key) =>
    nearestKey(layers, key),
  );
  const checks = module && (await loadChecks(file, module, options));
  const scopeOf = ({ where }: Placed): Scope => ({ ...scopeAt(where, everyTool), checks });
  if (defaults) readAt(defaults.where, () => checkDefaults(asObject(defaults.value), scopeOf(defaults)), "defaults ");
  const formats = word("formats") === "loose" ? "loose" : undefined;
  // A suite that extends another adds to what that forbids.
  const forbidding = layers.filter(({ document }) => document.never !== undefined);
  const never = forbidding.flatMap(({ file, document }) => {
    const where = { file, path: ["never"] };
    return readAt(where, () => readNeverOfSuite(document.never, scopeAt(where, everyTool)), "the suite ");
  });
  const around: Surroundings = {
    never,
    formats,
    contracts: readShared((document, scope) => readContracts(document.contracts, scope)),
    mocks: readShared((document, scope) => readMocks(document.mocks, scope)),
    defaults: defaults && asObject(defaults.value),
    ignore: ignore && readAt(ignore.where, () => readIgnore(ignore.value, scopeOf(ignore)), "the suite "),
    checks,
    criticalByDefault: criticalByDefault(written, defaults?.value),
    needsPrompt: agent.kind !== "traces",
  };
  const cases = perLayer.map((layer) =>
    layer.map((item) =>
      readAt(
        item.where,
        () =>
          readCase(
            withFields(item, { filled: withFilesRead(item.source.mocks, item.where) }),
            around,
            scopeAt(item.where, item.tools ?? agent.tools),
          ),
        `case "${item.source.id}" `,
      ),
    ),
  );

  const merged = (key: string): JsonObject => valuesOf(mergedEntries(layers, key));
  const all = mergeById(cases);
  if (!options.lenient) checkFit(all, models, agent);
  const judge = await loadJudge(file, layers, all, options).catch((error) => {
    // Cases that need the judge are then left ungraded, and the others still guard.
    if (options.lenient && error instanceof InputError) return undefined;
    throw error;
  });
  const costs = merged("costs");
  const effort = effortNamed(word("effort"));
  return {
    file,
    agent,
    abilities: abilitiesOf(agent),
    files: { ...files, judge },
    judge: judge?.spec,
    cases: all,
    traffic,
    contracts: around.contracts,
    never,
    prices: readPrices(merged("prices")),
    minimal: word("privacy") === "minimal",
    effort: effort ?? USUAL_EFFORT,
    shared: {
      contracts: merged("contracts"),
      mocks: merged("mocks"),
      prices: merged("prices"),
      costs: Object.keys(costs).length > 0 ? costs : undefined,
      effort,
      tryouts: nearestKey(layers, "tryouts")?.value === false ? false : undefined,
      formats,
      defaults: around.defaults,
      ignore: around.ignore,
      never: never.length > 0 ? forbidding.flatMap(({ document }) => asList(document.never)) : undefined,
      checks: checks && { file: checks.file, code: checks.code },
      models: models?.value,
      traffic: traffic && { ...traffic },
    },
  };
}
