import { deflateRawSync, inflateRawSync } from "node:zlib";
import { asObject, asText, digest, tryParseJson } from "../core/json.js";
import type { Report } from "../core/report.js";
import { blockingIds } from "../core/status.js";

/** What a run found on a pull request, kept in its comment for the label to refer to. */
export interface Memory {
  sha: string;
  /** The cases and losses that blocked, as short digests: a thousand must fit, and a holdout case must not be named. */
  blocked: string[];
  inconclusive: boolean;
  /** The labelling that was in force, and what it covers. */
  label?: Granted;
}

export interface Granted {
  by: string;
  at?: string;
  cases: string[];
  /** The commit whose inconclusive run is accepted. */
  inconclusiveAt?: string;
}

export const fingerprint = (id: string): string => digest(id).slice(0, 10);

export function memoryOf(report: Report, sha: string, label?: Granted): Memory {
  const blocked = blockingIds(report).slice(0, 3000).map(fingerprint);
  return { sha, blocked, inconclusive: report.verdict === "inconclusive", label };
}

export const markerFor = (key: string): string => `<!-- routecheck:${key} -->`;

export const writeMemory = (memory: Memory): string =>
  `<!-- state:${deflateRawSync(JSON.stringify(memory)).toString("base64")} -->`;

const texts = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);

/** Reads the second line only: further down, a model's words could imitate it. */
export function readMemory(body: string | undefined): Memory | undefined {
  const packed = /^[^\n]*\n<!-- state:([\w+/=]+) -->/.exec(body ?? "")?.[1];
  try {
    const { sha, blocked, inconclusive, label } = asObject(
      tryParseJson(inflateRawSync(Buffer.from(packed ?? "", "base64"), { maxOutputLength: 1 << 20 }).toString()),
    );
    const { by, at, cases, inconclusiveAt } = asObject(label);
    const granted = label
      ? { by: String(by), at: asText(at), cases: texts(cases), inconclusiveAt: asText(inconclusiveAt) }
      : undefined;
    return typeof sha === "string"
      ? { sha, blocked: texts(blocked), inconclusive: inconclusive === true, label: granted }
      : undefined;
  } catch {
    return undefined;
  }
}
