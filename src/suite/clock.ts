import { errorAt } from "../system/files/locate.js";
import { type Layer, nearestKey } from "./layers.js";

const WRITTEN = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** The suite's `clock` in full. With no zone it is in UTC. */
export function readClock(layers: readonly Layer[]): string | undefined {
  const placed = nearestKey(layers, "clock");
  if (!placed) return undefined;
  const [, date = "", time = "00:00", seconds = ":00", zone = "Z"] = WRITTEN.exec(String(placed.value).trim()) ?? [];
  const clock = `${date}T${time}${seconds}${zone.toUpperCase().replace(/(?<=^.\d\d)(?=\d)/, ":")}`;
  // Date would take the 30th of February for a day in March.
  if (!Number.isNaN(Date.parse(clock)) && new Date(date).toISOString().startsWith(date)) return clock;
  throw errorAt(placed.where, "clock is not a date and time.", "Write it as 2027-03-01T09:00:00Z.");
}
