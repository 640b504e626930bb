// The report's page runs these in a browser, so this file imports nothing.

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${amount === 1 ? noun : plural}`;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;
