import { warning } from "@actions/core";
import type { Env, Secrets } from "../core/secrets.js";
import type { GitHub } from "../github/client.js";
import { logSafe, oneLine } from "../report/escape.js";
import type { Situation } from "./event.js";
import type { Identity } from "./inputs.js";

/** One run of the action. */
export interface Job {
  github: GitHub;
  identity: Identity;
  situation: Situation;
  workspace: string;
  serverUrl: string;
  runId: number;
  runUrl: string;
  env: Env;
  secrets: Secrets;
  signal: AbortSignal;
}

export const warn = ({ secrets }: Pick<Job, "secrets">, text: string): void =>
  warning(logSafe(oneLine(secrets.text(text))));
