import type { Definition } from "./agent.js";
import type { Case, Contracts, Staging } from "./case.js";
import { withFields } from "./collections.js";
import type { TextEdit } from "./edit.js";
import type { Message, ModelCall } from "./trace.js";

/** All that an agent is given for one trial. A paraphrase of a case makes one, and so does a logged decision. */
export interface Scene extends Staging {
  /** The conversation so far. */
  opening: Message[];
  /** Its words must not leave the machine, other than to the model. */
  isPrivate?: boolean;
  /** Only what the model does in it counts, so a reply that was cut short is a reply like any other. */
  isOneMove?: boolean;
  /** A logged request, which is sent as it is. No agent is asked for its own. */
  request?: Definition;
  /** These are put into each request on its way to the model. */
  edits?: TextEdit[];
  /** The place in `opening` of the message that an agent's code is handed, if that is not the user's last. */
  promptAt?: number;
  /** An agent's code is given these logged calls first, to get to the agent whose turn it is. */
  handoffs?: ModelCall[];
  /** With these it is only rehearsed: the log's answers to requests with no tools, by the prompts of those. */
  sideAnswers?: SideAnswer[];
}

export const placeOfPrompt = ({ opening, promptAt }: Scene): number =>
  promptAt ?? opening.findLastIndex(({ role }) => role === "user");

/** The words that an agent's code is started with. */
export const handedIn = (scene: Scene): string => scene.opening[placeOfPrompt(scene)]?.text ?? "";

export const sceneOf = (testCase: Case, paraphrase: number): Scene =>
  withFields(testCase, {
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
  isOneMove: true,
});

/** For a look at an agent's request, where there is no case to look with. */
export const GREETING = oneTurnAfter([{ role: "user", text: "Hello" }]);

/** What a log answered to a request with no tools that had this prompt. */
export interface SideAnswer {
  /** The kind of request. */
  kind?: string;
  system: string;
  answer: string;
}
