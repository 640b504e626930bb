import type { Case, Contracts, Staging } from "./case.js";
import type { Message } from "./trace.js";

/** All that an agent is given for one trial. A paraphrase of a case makes one, and so does a logged decision. */
export interface Scene extends Staging {
  /** The conversation so far. */
  opening: Message[];
  /** Its words must not leave the machine, other than to the model. */
  isPrivate?: boolean;
  /** Only its calls count, so a reply that was cut short is a reply like any other. */
  takesCutReply?: boolean;
}

export const sceneOf = (testCase: Case, paraphrase: number): Scene => ({
  ...testCase,
  opening: testCase.openings[paraphrase] ?? [],
});

/** The agent takes one turn, of which nothing is expected. No tool runs. */
export const oneTurnAfter = (opening: Message[], contracts: Contracts = new Map()): Scene => ({
  id: "",
  opening,
  expect: {},
  followUps: [],
  without: [],
  mocks: new Map(),
  contracts,
  turns: 1,
  firstMove: false,
  takesCutReply: true,
});

/** For a look at an agent's request, where there is no case to look with. */
export const GREETING = oneTurnAfter([{ role: "user", text: "Hello" }]);
