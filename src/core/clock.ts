// Puts a suite's `clock` in place of the present, wherever a text spells that out.

import { escapeRegExp } from "./text.js";

const MINUTE = 60_000;
// A text may be written a little before it is sent, and may leave out the seconds.
const SLACK = 3 * MINUTE;
const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const ZONES = Array.from({ length: 53 }, (_, half) => (half - 24) * 30 * MINUTE);

/** The span of time that counts as now, and this machine's distance from UTC. All are in milliseconds. */
export interface Present {
  from: number;
  to: number;
  zone: number;
}

const two = (value: number): string => String(value).padStart(2, "0");
const ordinal = (day: number): string => day + ((day < 11 || day > 13 ? ["", "st", "nd", "rd"][day % 10] : "") || "th");

/** The usual spellings of a moment's date in UTC. The same place in the list is always the same spelling. */
function datesOf(moment: number): string[] {
  const date = new Date(moment);
  const year = date.getUTCFullYear();
  const month = date.getUTCMonth() + 1;
  const day = date.getUTCDate();
  const name = MONTHS[month - 1] ?? "";
  const weekday = DAYS[date.getUTCDay()] ?? "";
  const days = [String(day), two(day), ordinal(day)];
  const bare = [
    ...["-", "/"].map((mark) => [year, two(month), two(day)].join(mark)),
    ...[two, String].flatMap((pad) => [
      `${pad(month)}/${pad(day)}/${year}`,
      ...["/", ".", "-"].map((mark) => [pad(day), pad(month), year].join(mark)),
    ]),
    ...[name, name.slice(0, 3)].flatMap((written) =>
      days.flatMap((nth) =>
        [", ", " "].flatMap((gap) => [`${written} ${nth}${gap}${year}`, `${nth} ${written}${gap}${year}`]),
      ),
    ),
  ];
  const withWeekday = [weekday, weekday.slice(0, 3)].flatMap((written) =>
    bare.flatMap((text) => [
      `${written}, ${text}`,
      `${written} ${text}`,
      `${text} (${written})`,
      `${text}, ${written}`,
      `${text} ${written}`,
    ]),
  );
  const cued = [`oday is ${weekday}`, `month is ${name} ${year}`, `year is ${year}`, `ay of the week: ${weekday}`];
  return [...bare, ...withWeekday, ...cued];
}

const TIME = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?<seconds>:\d\d(?:[.,]\d+)?)?(?<half>[ \u202f]?[AaPp][Mm]\b)?`;
const TIME_IN_TEXT = new RegExp(String.raw`(?<![\d:+-])${TIME}`, "g");
// An opening hour is a time too. The present has its seconds, or follows a date or a word that announces it.
const ANNOUNCED = /(\d{4}|\d-\d\d|day\)?)(T|,? |,? at )$|\b(time|now|currently|it is|it's)\b[^\d\n]{0,20}$/i;
const ENDS_IN_DATE = /\d{4}\S{0,6}\W{0,2}(T|at )?$/;
const TOLD_WITHOUT_YEAR = /\b(?:Sun|Mon|Tue|Wed|Thu|Fri|Sat) [A-Z][a-z]{2} [ \d]\d(?= \d\d:\d\d:\d\d (?:\w+ )?\d{4})/g;

type Parts = Record<"hour" | "minute" | "seconds" | "half", string | undefined>;

/** The time zones in which this time of day is now. */
function zonesOf({ hour, minute, half }: Parts, present: Present): number[] {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const day = 24 * 60 * MINUTE;
  const sinceStart = (zone: number): number =>
    ((((hours * 60 + Number(minute)) * MINUTE - (present.from - SLACK + zone)) % day) + day) % day;
  return [0, present.zone, ...ZONES].filter((zone) => sinceStart(zone) <= present.to - present.from + 2 * SLACK);
}

/** Whether the time that follows `before` belongs to this date, and does not merely stand near it. */
function isTimeOf(date: string, before: string): boolean {
  if (!before.includes(date)) return false;
  const gap = before.slice(before.lastIndexOf(date) + date.length);
  return /^\W*(T|at )?$/.test(gap) || (!/\d/.test(gap) && ANNOUNCED.test(before));
}

/** The zone in which a time is the present. Many a time is now somewhere, so a far zone needs its date and seconds. */
function presentZoneOf(parts: Parts, before: string, present: Present): number | undefined {
  if (!parts.seconds && !ANNOUNCED.test(before)) return undefined;
  const isToday = (zone: number): boolean =>
    [present.from, present.to].some((now) => datesOf(now + zone).some((date) => isTimeOf(date, before)));
  return zonesOf(parts, present).find((zone) => {
    const isNear = zone === 0 || zone === present.zone;
    return isNear ? !ENDS_IN_DATE.test(before) || isToday(zone) : parts.seconds !== undefined && isToday(zone);
  });
}

function timeLike({ hour = "", seconds, half }: Parts, moment: number): string {
  const date = new Date(moment);
  const hours = date.getUTCHours();
  const shown = half ? String(hours % 12 || 12).padStart(hour.startsWith("0") ? 2 : 1, "0") : two(hours);
  const letter = hours < 12 ? "a" : "p";
  return [
    `${shown}:${two(date.getUTCMinutes())}`,
    seconds?.replace(/\d/g, "0").replace("00", two(date.getUTCSeconds())),
    half?.replace(/[ap]/, letter).replace(/[AP]/, letter.toUpperCase()),
  ].join("");
}

function replaceDates(text: string, from: readonly number[], to: number, isKept: (found: string) => boolean): string {
  const later = datesOf(to);
  const spellings = new Map<string, string>();
  for (const moment of from)
    for (const [index, spelling] of datesOf(moment).entries())
      if (!spellings.has(spelling) && text.includes(spelling)) spellings.set(spelling, later[index] ?? spelling);
  if (spellings.size === 0) return text;
  const longestFirst = [...spellings.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  return text.replace(new RegExp(`(?<!\\d)(?:${longestFirst.join("|")})(?!\\d)`, "g"), (found) =>
    isKept(found) ? found : (spellings.get(found) ?? found),
  );
}

/** `clock` is an ISO date and time with its zone. `isKept` says which dates are the case's own. */
export function withClock(text: string, clock: string, present: Present, isKept = (_: string) => false): string {
  const moment = Date.parse(clock);
  const today = [present.from, present.to].flatMap((now) => [now, now + present.zone]);
  // A date with no time is the one that the clock was written with.
  let from = today;
  let to = Date.parse(`${clock.slice(0, 10)}T00:00:00Z`);

  const timed = text.replace(TIME_IN_TEXT, (found, ...rest) => {
    const [offset, , parts] = rest.slice(-3) as [number, string, Parts];
    const zone = presentZoneOf(parts, text.slice(Math.max(0, offset - 40), offset), present);
    if (zone === undefined || isKept(found)) return found;
    [from, to] = [[...today, present.to + zone], moment + zone];
    return timeLike(parts, moment + zone);
  });

  const asCtime = (at: number): string =>
    new Date(at)
      .toUTCString()
      .replace(/^(\w+), (\d+) (\w+).*/, "$1 $3 $2")
      .replace(/ 0/, "  ");
  const ctime = timed.replace(
    new RegExp(`(${TOLD_WITHOUT_YEAR.source})( \\S+ (?:\\w+ )?)\\d{4}`, "g"),
    (found, date, between) =>
      from.some((now) => asCtime(now) === date) ? asCtime(to) + between + new Date(to).getUTCFullYear() : found,
  );
  return replaceDates(ctime, from, to, isKept);
}

/** The present of a run that began at `from`. */
export const presentSince = (from: number): Present => ({
  from,
  to: Date.now(),
  zone: -new Date().getTimezoneOffset() * MINUTE,
});
