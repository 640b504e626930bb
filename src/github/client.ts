import { defaults } from "@actions/github/lib/utils";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import { messageOf } from "../core/errors.js";
import { clip } from "../core/text.js";

export interface GitHub {
  octokit: Octokit;
  repo: { owner: string; repo: string };
}

const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_WAIT_SECONDS = 90;
const silent = (): void => {};

export function connect(token: string, baseUrl: string, repo: GitHub["repo"]): GitHub {
  const worthWaiting = (seconds: number, _options: unknown, _octokit: unknown, retries: number): boolean =>
    seconds <= LONGEST_WAIT_SECONDS && retries < 3;
  // The toolkit's fetch honours the runner's proxy settings.
  const viaProxy = (defaults.request?.fetch ?? fetch) as typeof fetch;
  const timed: typeof fetch = (url, init) =>
    viaProxy(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  const octokit = new (Octokit.plugin(retry, throttling))({
    auth: token || undefined,
    baseUrl,
    userAgent: "routecheck",
    request: { fetch: timed },
    retry: { retries: 3, retryAfterBaseValue: 200, doNotRetry: [400, 401, 403, 404, 405, 410, 422, 429, 451, 501] },
    throttle: { onRateLimit: worthWaiting, onSecondaryRateLimit: worthWaiting },
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
  return { octokit, repo };
}

/** For requests that would do their work twice if they were sent twice. */
export const ONCE = { request: { retries: 0 } };

export const httpStatusOf = (error: unknown): number | undefined => (error as { status?: number } | undefined)?.status;

/** For a change to something that another run may have removed already. */
export function unlessGone(error: unknown): void {
  if (httpStatusOf(error) !== 404) throw error;
}

export function explain(error: unknown, permission: string): string {
  const isForbidden = httpStatusOf(error) === 403 && !/rate limit/i.test(messageOf(error));
  return isForbidden
    ? `the token lacks the permission "${permission}"; add it under permissions in the workflow`
    : clip(messageOf(error), 300);
}

/** Creates something at most once: a request that failed may still have been carried out, so it looks before trying again. */
export async function createOnce(create: () => Promise<unknown>, exists: () => Promise<boolean>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      await create();
      return;
    } catch (error) {
      const status = httpStatusOf(error) ?? 500;
      if (status < 500 || status === 501) throw error;
      if (await exists()) return;
      if (attempt === 4) throw error;
    }
  }
}
