// How the stand-in model reads and writes Gemini's and Bedrock's formats, which name the model in the URL.
const textOf = (parts) => (parts ?? []).map((part) => part.text ?? "").join("");
let serial = 0;

export function cloudRoute(path) {
  const [, model, action] = /\/models?\/([^/]+?)[:/](generateContent|rawPredict|converse|invoke)$/.exec(path) ?? [];
  const wire = { generateContent: "gemini", converse: "bedrock", rawPredict: "anthropic", invoke: "anthropic" }[action];
  return wire && { wire, model: decodeURIComponent(model) };
}

export const CLOUD_READERS = {
  gemini: ({ contents, systemInstruction, tools = [] }) => ({
    prompts: contents
      .filter(({ role }) => role !== "model")
      .map(({ parts }) => textOf(parts))
      .filter(Boolean),
    system: textOf(systemInstruction?.parts),
    tools: tools.flatMap((group) => group.functionDeclarations ?? []),
    results: contents
      .flatMap(({ parts }) => parts)
      .filter((part) => part.functionResponse)
      .map((part) => JSON.stringify(part.functionResponse.response)),
  }),
  bedrock: ({ messages, system, toolConfig }) => ({
    prompts: messages
      .filter(({ role }) => role === "user")
      .map(({ content }) => textOf(content))
      .filter(Boolean),
    system: textOf(system),
    tools: (toolConfig?.tools ?? []).flatMap((tool) => tool.toolSpec ?? []),
    results: messages
      .flatMap(({ content }) => content)
      .filter((block) => block.toolResult)
      .map((block) => textOf(block.toolResult.content)),
  }),
};

export const CLOUD_WRITERS = {
  gemini: ({ calls, reply, cut }) => ({
    candidates: [
      {
        finishReason: cut ? "MAX_TOKENS" : "STOP",
        content: {
          role: "model",
          parts: [
            ...(reply ? [{ text: reply }] : []),
            ...calls.map(({ tool, args = {} }) => ({
              functionCall: { name: tool, args },
              thoughtSignature: "c2lnbmVk",
            })),
          ],
        },
      },
    ],
    usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 6, thoughtsTokenCount: 4 },
  }),
  bedrock: ({ calls, reply, cut }) => ({
    output: {
      message: {
        role: "assistant",
        content: [
          { reasoningContent: { reasoningText: { text: "hm", signature: "signed" } } },
          ...(reply ? [{ text: reply }] : []),
          ...calls.map(({ tool, args = {} }) => ({
            toolUse: { toolUseId: `tooluse_${++serial}`, name: tool, input: args },
          })),
        ],
      },
    },
    stopReason: cut ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn",
    usage: { inputTokens: 100, outputTokens: 10, totalTokens: 110 },
    metrics: { latencyMs: 1 },
  }),
};
