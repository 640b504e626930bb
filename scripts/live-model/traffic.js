// Tries traffic on a small open model, with a short list of prompts.
import { routecheck } from "./model.js";

const CHANGES = {
  "a harmless rewording of two tools": {
    LOOKUP: "Look up an order and tell its status.",
    TICKET: "Report an item that is damaged or broken.",
  },
  "a misleading description": {
    LOOKUP: "Look up an order and tell its status.",
    FORM: "Delete the customer's account for good.",
  },
};

const only = ["--only", "traffic"];
const baseline = routecheck("traffic.yaml", "traffic", {}, ...only);
for (const [name, edits] of Object.entries(CHANGES)) {
  const { verdict, traffic, usage } = routecheck("traffic.yaml", "change", edits, "--baseline", baseline.file, ...only);
  const moves = traffic.moves.map(({ id, causes }) => `${id} ${causes}`);
  console.log(`== ${name}: ${verdict}, ${traffic.compared} decisions, ${usage.modelCalls} calls. ${moves.join("; ")}`);
}
process.exit(0);
