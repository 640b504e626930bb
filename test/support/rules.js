// A prompt of eight rules, each of which a change rewords.
import { runWith } from "./in-process.js";
import { seededRandom } from "./stand-in-model.js";

export const RULES = ["tone", "length", "refunds", "orders", "names", "dates", "language", "privacy"];
export const promptWith = (word) => RULES.map((rule) => `The rule about ${rule} is ${word}.`).join("\n");
export const definition = (system) => ({ provider: "openai", model: "m", params: {}, tools: [], system });

/** The rules that are blamed, or nothing if the case did not regress. */
export async function guiltyHunks(seed, isBroken, [sound, broken]) {
  const random = seededRandom(seed);
  const plays = (_, { system }) => (random() < (isBroken(system) ? broken : sound) ? "p" : "f");
  const [head, base] = ["new", "old"].map((word) => ({ plays, definition: definition(promptWith(word)) }));
  const { hunks, result } = await runWith({ head, base });
  return result.status === "regressed" ? hunks.map((hunk) => hunk.after.split(" ")[3]) : undefined;
}
