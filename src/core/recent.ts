import { LRUCache } from "lru-cache";

const MOST_CHARACTERS = 1_000_000;

/** Keeps what `read` gave for the latest texts. A prompt is in every request, and in every version of its file. */
export function forRecentTexts<T extends object>(read: (text: string) => T): (text: string) => T {
  const kept = new LRUCache<string, T>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (_, text) => text.length + 1,
    memoMethod: read,
  });
  return (text) => kept.memo(text);
}
