// Compiles the resident before the core tests.
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { compile } from "../../../scripts/compile.js";

export async function setup(project) {
  // The product looks for its helper programs beside its own code, and for its package one folder up.
  const outdir = mkdtempSync(resolve(".resident-"));
  cpSync("dist", outdir, { recursive: true });
  await compile({ entryPoints: { resident: "test/support/product/resident.js" }, outdir, minify: false });
  project.provide("resident", join(outdir, "resident.js"));
  return () => rmSync(outdir, { recursive: true });
}
