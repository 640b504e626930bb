/** Folds letter case, white space and punctuation, but keeps a number's sign and decimal point. */
export function loosen(text: string): string {
  return text
    .toUpperCase()
    .toLowerCase()
    .normalize("NFC")
    .replaceAll("−", "-")
    .replace(/((?<![\p{L}\p{N}])-(?=\p{Sc}?\.?\d)|(?<![\p{L}.])\.(?=\d))|[\s\p{P}]/gu, "$1");
}

const INSTANT = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|([+-]\d\d):?(\d\d)?)$/i;

/** A moment in a form that can be compared. A time with no UTC offset names no moment. */
export function instantOf(text: string): string | undefined {
  const parts = INSTANT.exec(text.trim());
  if (!parts) return undefined;
  const [, date = "", time, seconds = "00", fraction = "", hours = "+00", minutes = "00"] = parts;
  const epoch = Date.parse(`${date}T${time}:${seconds}${hours}:${minutes}`);
  // Date.parse rolls 30 February over into March.
  if (Number.isNaN(epoch) || !new Date(date).toISOString().startsWith(date)) return undefined;
  return `${epoch}.${fraction.replace(/0+$/, "")}`;
}

export type Numeric = number | bigint;

export const isNumeric = (value: unknown): value is Numeric => typeof value === "number" || typeof value === "bigint";

export const sameNumber = (a: Numeric, b: Numeric): boolean => a <= b && a >= b;

export function isNear(actual: Numeric, wanted: Numeric, tolerance: Numeric): boolean {
  const whole = [actual, wanted].every((value) => typeof value === "bigint" || Number.isInteger(value));
  if (whole) return Math.abs(Number(BigInt(actual) - BigInt(wanted))) <= tolerance;
  // Allows for binary rounding, so that 1.1 is within 0.1 of 1.
  const rounding = 4 * Number.EPSILON * Math.max(Math.abs(Number(actual)), Math.abs(Number(wanted)));
  return Math.abs(Number(actual) - Number(wanted)) <= Number(tolerance) + rounding;
}
