// A trial's calls are made in many places: by our loop, by the interceptor and by a judge. Its terms reach them all.

import { AsyncLocalStorage, AsyncResource } from "node:async_hooks";
import { withFields } from "../core/collections.js";
import type { Variation } from "../core/variation.js";

export interface Terms {
  /** It follows the first round, so it is paid from the allowance. */
  isLate: boolean;
  /** It is of a further model that cannot block. */
  isWatched: boolean;
  /** No further turn or trial is planned that would read its request from a cache. */
  isSentOnce: boolean;
  variation?: Variation;
}

/** The terms of a trial under way, and the dollars that it has taken. */
export interface Tab extends Terms {
  spent: number;
}

const tabs = new AsyncLocalStorage<Tab>();

export const onTerms = <T>(terms: Terms, work: () => T): T => tabs.run(withFields(terms, { spent: 0 }), work);

export const currentTab = (): Tab | undefined => tabs.getStore();

/** For a listener that a server calls, which would else run outside the trial that made it. */
export const inThisTrial = <A, T>(listener: (argument: A) => T): ((argument: A) => T) => AsyncResource.bind(listener);
