// What the name of an argument tells of its value.

const SECRET =
  /pass(word|wd|phrase)|secret|(^|_)token$|api_?key|private_key|authorization|credential|cookie|card_?number|cvv|(^|_)ssn$/;
const VOLATILE =
  /^(request|trace|span|session|correlation|idempotency)_?(id|key)$|^(nonce|timestamp|etag|cursor|now)$|(created|updated|generated|expires)_?at$/;

export const snakeCase = (key: string): string =>
  key
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replaceAll("-", "_")
    .toLowerCase();

export const isSecretKey = (key: string): boolean => SECRET.test(snakeCase(key));

/** Its value is another on each call. */
export const isVolatileKey = (key: string): boolean => VOLATILE.test(snakeCase(key));
