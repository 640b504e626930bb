import { groupBy } from "../../core/collections.js";
import type { Amount, Outlook, Preview } from "../../core/preview.js";
import { clip, count } from "../../core/text.js";
import { dollars } from "./footer.js";

const WHY: Record<(Outlook & { kind: "runs" })["why"], string> = {
  new: "the case is new",
  edited: "the case was edited",
  demoted: "the case was demoted, and the baseline's version still guards",
  removed: "the case was removed, and the baseline's version still guards",
  "no-baseline": "there is no baseline",
  fresh: "fresh trials were asked for",
  differs: "the agent's requests may differ from the baseline's",
  "goes-on": "the earlier run did not finish it",
};

function outlookText(outlook: Outlook): string {
  switch (outlook.kind) {
    case "runs":
      return `Will run, since ${WHY[outlook.why]}${outlook.near.length > 0 ? `; near ${clip(outlook.near.join(", "), 200)}` : ""}`;
    case "reused":
      return "Reused from the baseline's report";
    case "unchanged":
      return "Unchanged, so not run";
    case "resumed":
      return "Taken from the earlier run";
    case "no-model":
      return "Will run with no model";
    case "cannot-run":
      return `Cannot run. ${outlook.reason}`;
  }
}

const amountText = ({ modelCalls, costUsd }: Amount): string =>
  `${count(modelCalls, "model call")} · ${dollars(costUsd)}`;

export function previewLines({ cases, ifAllIsWell, atMost, notes }: Preview): string[] {
  const groups = [...groupBy(cases, ({ outlook }) => outlookText(outlook))].flatMap(([text, same]) => {
    const own = same.filter(({ isDecision }) => !isDecision);
    const named = own.filter(({ holdout }) => !holdout).map(({ id }) => id);
    const hidden = named.length < own.length ? [count(own.length - named.length, "holdout case")] : [];
    return [
      ...(own.length > 0
        ? [`${text} (${count(own.length, "case")})`, `  ${clip([...named, ...hidden].join(", "), 2000)}`]
        : []),
      ...(own.length < same.length ? [`${text} (${count(same.length - own.length, "decision")} of the traffic)`] : []),
    ];
  });
  const basis =
    ifAllIsWell.costUsd === null
      ? "Dollars need the model's price under prices in the suite."
      : "Dollars are estimates at list prices. A provider's cache makes them less.";
  return [
    ...groups,
    ...notes,
    "",
    `If all is well: ${amountText(ifAllIsWell)}`,
    `At most: ${amountText(atMost)}`,
    `No model was called.${atMost.modelCalls > 0 ? ` ${basis}` : ""}`,
  ];
}
