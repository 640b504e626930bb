export const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Shows control characters, which could move a cursor or reverse the text around them, as escapes. */
export const printable = (text: string): string =>
  text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\u2028\u2029\ufffe\uffff]|\p{Cs}/gu, escaped);

export const oneLine = (text: string): string => printable(text.replace(/\s*[\r\n]\s*/g, " "));

/** A CI runner reads `::name` at the start of a line, and `##[name]` anywhere in it, as a command. */
export const logSafe = (text: string): string =>
  text.replace(/^(\s*):(?=:)/gm, "$1:\u200b").replace(/##(?=\w*\[)/g, "#\u200b#");

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };
export const html = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? "");

/** Text for Markdown prose. GitHub finds mentions, references and links after unescaping, so those get an invisible break. */
export function prose(text: string): string {
  return oneLine(text)
    .trim()
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+=#]|(?<=^\d+)[.)]/gu, "\\$&")
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? "")
    .replace(/@|#(?=\d)|:(?=\/\/|:|[\w+-]+:)|\bwww(?=\.)|\bGH-(?=\d)/gi, "$&\u200b");
}

const longerThanAnyIn = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

export function code(text: string): string {
  const content = oneLine(text).trim() || " ";
  const ticks = longerThanAnyIn(content, 1);
  return ticks.length > 1 ? `${ticks} ${content} ${ticks}` : `\`${content}\``;
}

export function codeBlock(lines: readonly string[], language: string): string {
  const content = lines.map(oneLine).join("\n");
  const fence = longerThanAnyIn(content, 3);
  return `${fence}${language}\n${content}\n${fence}`;
}

/** For text that is to be copied or committed, and so keeps its spacing. */
export function verbatimBlock(text: string, language: string): string {
  const fence = longerThanAnyIn(text, 3);
  return `${fence}${language}\n${printable(text.replaceAll("\r\n", "\n").replace(/\r$/, ""))}\n${fence}`;
}

/** `summary` is HTML, and `content` Markdown. */
export const folded = (summary: string, content: string): string =>
  `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
