// Records one run as OTLP/JSON: `record.js genai` with GenAI spans made by hand, `record.js vercel` with the AI SDK's.
import { LegacyOpenTelemetry, OpenTelemetry } from "@ai-sdk/otel";
import { trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { generateText, registerTelemetry } from "ai";
import { settings } from "../vercel-ai/settings.js";

const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(new OTLPTraceExporter())] });
provider.register();
const tracer = trace.getTracer("shop");

async function byHand() {
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "lookup_order",
    "gen_ai.tool.call.arguments": '{"order_id":"ord_1042"}',
  };
  tracer.startSpan("execute_tool lookup_order", { attributes }).end();
}

function withAiSdk(telemetry) {
  registerTelemetry(telemetry);
  return generateText({ ...settings, prompt: "What is the status of ord_1042?" });
}

const RUNS = {
  genai: byHand,
  vercel: () => withAiSdk(new OpenTelemetry()),
  "vercel-legacy": () => withAiSdk(new LegacyOpenTelemetry()),
};
await tracer.startActiveSpan("request", { attributes: { "routecheck.case": "status" } }, async (span) => {
  await RUNS[process.argv[2]]();
  span.end();
});
await provider.shutdown();
