// Writes a suite's files, and takes all of it back if the suite would not load.
import { readFileSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { InputError } from "../../core/errors.js";
import type { Suite } from "../../core/suite.js";
import { loadSuite } from "../../suite/load.js";
import { isFile } from "../../system/files/names.js";
import { decoderFor, writeWhole } from "../../system/files/text.js";
import type { Workspace } from "../../workspace/workspace.js";

/** The text in the encoding and with the line ends that the file had. */
function asSaved(text: string, original: Buffer): Buffer {
  const { encoding } = decoderFor(original);
  const old = new TextDecoder(encoding, { ignoreBOM: true }).decode(original);
  const full =
    (old.startsWith("\ufeff") ? "\ufeff" : "") + (old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  const bytes = Buffer.from(full, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** Gives the suite as it then is. */
export async function saveOrUndo(
  texts: readonly { file: string; text: string }[],
  verb: "added" | "changed",
  workspace: Workspace,
): Promise<Suite> {
  const files = texts.map(({ file, text }) => ({
    file,
    text,
    original: isFile(file) ? readFileSync(file) : undefined,
  }));
  for (const { file, text, original } of files) await writeWhole(file, original ? asSaved(text, original) : text);
  // A run that was stopped still keeps what it has paid for.
  return loadSuite(workspace.suite.file, { ...workspace, signal: undefined, mayBeEmpty: true }).catch(async (error) => {
    for (const { file, original } of files) await (original ? writeWhole(file, original) : rm(realpathSync(file)));
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`Nothing was ${verb}, because the suite would not load afterwards:\n${error.message}`);
  });
}
