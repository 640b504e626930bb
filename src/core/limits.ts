const MIB = 1024 * 1024;

/** Bounds on input, all far above real use. docs/cost.md lists them for users. */
export const LIMITS = {
  fileBytes: 64 * MIB,
  reportBytes: 500 * MIB,
  responseBytes: 32 * MIB,
  agentOutputBytes: 8 * MIB,
  transcriptCharacters: 16 * MIB,
  nesting: 100,
  aliasValues: 5_000_000,
  extendsChain: 16,
  patternMs: 1000,
  checkMs: 10_000,
  folderFiles: 200,
  folderFileBytes: MIB / 4,
  turns: 12,
} as const;

export const mebibytes = (bytes: number): string => `${bytes / MIB} MiB`;
