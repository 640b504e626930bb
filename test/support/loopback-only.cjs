// Preloaded ahead of routecheck's redirect, so that a client which knows only its vendor's host can never reach it.
const { fetch } = globalThis;
globalThis.fetch = (input, init) => {
  const { hostname } = new URL(input.url ?? input);
  return hostname === "127.0.0.1" ? fetch(input, init) : Promise.reject(new Error(`${hostname} is not loopback`));
};
