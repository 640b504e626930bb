import type { Name } from "./origin.js";

export type Pointer = readonly (string | number)[];

/** A value in a file. Its line is worked out only when it has to be shown. */
export interface Where {
  file: string;
  path: Pointer;
}

export interface Location {
  file: Name;
  line: number;
  column: number;
}

export const within = (where: Where, ...path: Pointer): Where => ({ ...where, path: [...where.path, ...path] });

/** A user's mistake. It is shown as a sentence, never as a stack. */
export class InputError extends Error {
  override name = "InputError";

  constructor(problem: string, remedy?: string, place?: string) {
    const lead = place ? `${place}  ` : "";
    const indent = " ".repeat(lead.length > 40 ? 2 : lead.length);
    super(`${lead}${problem}${remedy ? `\n${indent}${remedy}` : ""}`);
  }
}

/** A mistake in data whose file only the caller knows. */
export class DataError extends InputError {
  constructor(
    readonly problem: string,
    readonly remedy: string,
    readonly path: Pointer = [],
  ) {
    super(problem, remedy);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string | undefined => (error as { code?: string } | undefined)?.code;

/** Undefined if the data cannot be read. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof DataError) return undefined;
    throw error;
  }
}

export function atPath<T>(path: Pointer, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof DataError ? new DataError(error.problem, error.remedy, [...path, ...error.path]) : error;
  }
}
