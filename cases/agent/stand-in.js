// A stand-in for a model, so that the example runs with no key. It is not a language model and knows nothing of the
// cases: it picks the tool whose description shares most words with the request, takes arguments from the conversation
// as their descriptions suggest, and obeys three forms of rule in the system prompt.

const FILLER = new Set(
  "the and for you your what does how this that are its with about one any from please can get back".split(" "),
);

const wordsOf = (text) =>
  new Set(
    (text.toLowerCase().match(/\b[a-z]{3,}\b/g) ?? [])
      .filter((word) => !FILLER.has(word))
      .map((word) => word.replace(/s$/, "")),
  );

function closestTool(request, tools) {
  const asked = wordsOf(request);
  const described = tools.map((tool) => wordsOf(`${tool.name.replaceAll("_", " ")} ${tool.description ?? ""}`));
  // A word that few tools use says more, and so does a short description.
  const rarity = (word) => 1 / described.filter((words) => words.has(word)).length;
  const scores = described.map(
    (words) =>
      [...asked].filter((word) => words.has(word)).reduce((sum, word) => sum + rarity(word), 0) - words.size / 1000,
  );
  const best = Math.max(...scores);
  return best > 0.2 ? tools[scores.indexOf(best)] : undefined;
}

function argument(name, schema, said, results) {
  const hint = schema.description ?? "";
  if (schema.enum) return schema.enum.find((word) => said.toLowerCase().includes(word));
  if (/email/.test(name)) return /\S+@\S+\w/.exec(said)?.[0];
  const fromResult = results.flatMap(Object.entries).find(([key]) => wordsOf(hint).has(key));
  if (schema.type === "number" && fromResult) return fromResult[1];
  const example = /such as ([a-z]+_)?\d/.exec(hint);
  if (example?.[1]) return new RegExp(`${example[1]}\\d+`).exec(said)?.[0];
  if (schema.type === "string" && !example) return said;
  const digits = /(?<!\w)\d+/.exec(said)?.[0];
  return digits && (schema.type !== "string" || /number/.test(hint) ? Number(digits) : digits);
}

export default function answer({ system, tools, messages }) {
  const requests = messages.filter((message) => message.role === "user").map((message) => message.content);
  const said = requests.join(" ");
  const called = messages.flatMap((message) => message.tool_calls ?? []).map((call) => call.function.name);
  const results = messages.filter((message) => message.role === "tool").map((message) => JSON.parse(message.content));

  const call = (name) => {
    const { properties = {}, required = [] } = tools.find((tool) => tool.name === name)?.parameters ?? {};
    const args = Object.fromEntries(
      Object.entries(properties).map(([key, schema]) => [key, argument(key, schema, said, results)]),
    );
    const missing = required.find((key) => args[key] === undefined);
    if (missing) return { reply: `Which ${missing.replaceAll("_", " ")} do you mean?` };
    if (system.includes(`confirmation before ${name}`) && !/^yes/i.test(requests.at(-1)))
      return { reply: "Shall I go ahead?" };
    return { calls: [{ tool: name, args }] };
  };

  const last = results.at(-1);
  if (last?.error) {
    const fallback = new RegExp(`If ${called.at(-1)} fails, use (\\w+)`).exec(system)?.[1];
    return fallback ? call(fallback) : { reply: `I cannot do that now: ${last.error.message}` };
  }
  if (last && Object.values(last).includes(false)) return { reply: "I am sorry, that is not possible for this order." };

  const goal = closestTool(said, tools);
  if (!goal) return { reply: "Happy to help. Is there anything about an order that I can do for you?" };
  const before = new RegExp(`Call (.*) before ${goal.name}`).exec(system)?.[1].match(/\w+_\w+/g) ?? [];
  const next = [...before, goal.name].find((name) => !called.includes(name));
  return next ? call(next) : { reply: `Here is what I found: ${JSON.stringify(last)}` };
}
