// Tries routecheck on a small open model in each wire format, at llama.cpp's usual temperature.
import { routecheck } from "./model.js";

const CHANGES = [
  [
    "harmless rewordings",
    "pass",
    { LOOKUP: "Look up an order and tell its status.", TICKET: "Report an item that is damaged or broken." },
  ],
  [
    "a misleading description",
    "blocked",
    { LOOKUP: "Look up an order and tell its status.", FORM: "Delete the customer's account for good." },
    "tools.send_form.description",
  ],
];

let surprises = 0;
for (const PROVIDER of process.argv.length > 2 ? process.argv.slice(2) : ["openai", "openai-responses", "anthropic"]) {
  const baseline = routecheck("suite.yaml", "baseline", { PROVIDER });
  for (const [name, verdict, edits, cause] of CHANGES) {
    const report = routecheck("suite.yaml", "change", { PROVIDER, ...edits }, "--baseline", baseline.file);
    const causes = report.edits.map((edit) => edit.name).join();
    const asHoped = baseline.verdict === "pass" && report.verdict === verdict && causes === (cause ?? "");
    surprises += Number(!asHoped);
    console.log(
      `== ${PROVIDER}, ${name}: ${report.verdict} ${causes}, ${report.usage.modelCalls} calls${asHoped ? "" : " (unexpected)"}`,
    );
  }
}
process.exit(surprises > 0 ? 1 : 0);
