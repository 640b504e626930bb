/** Clients that take no address from the variables that routecheck sets, by a sign of each in a program's text. */
const UNSEEN: [sign: RegExp, client: string][] = [
  [
    /google\.generativeai|^(import|from) vertexai/m,
    "one of Google's older ones for Python, which google-genai replaces",
  ],
  [/bedrock-agent/i, "the AWS SDK for Bedrock Agents, whose loop runs at Amazon"],
  [/AzureOpenAI|AzureChatOpenAI|@ai-sdk\/azure/, "Azure's"],
  [/ollama/i, "Ollama's"],
  [/\b(mistralai|cohere|groq)\b/i, "another vendor's SDK"],
  [/base_?url\s*[:=]|api\.(openai|anthropic)\.com/i, "one whose address is written in the code"],
  [/from ["']ai["'][\s\S]*model:\s*["'][\w-]+\//, "the AI SDK's gateway, which a model given as text goes to"],
];

export const likelyClientIn = (code: string): string | undefined => UNSEEN.find(([sign]) => sign.test(code))?.[1];
