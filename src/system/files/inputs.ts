import { EventEmitter } from "node:events";

/** Tells whoever is about to replace a file that the run reads it. */
export const INPUTS = new EventEmitter<{ read: [file: string] }>();

/** `files` is a function because they can be costly to find, and mostly nobody listens. */
export function noteInputs(files: () => readonly string[]): void {
  if (INPUTS.listenerCount("read") > 0) for (const file of files()) INPUTS.emit("read", file);
}
