// Preloaded into an agent's Node processes. It sends `fetch` to the interceptor where a client knows only its vendor's host.
const { ROUTECHECK_URL: interceptor, ROUTECHECK_HOSTS: hosts } = process.env;
const original = globalThis.fetch;

if (interceptor && hosts && original) {
  const isVendors = new RegExp(hosts);
  globalThis.fetch = function fetch(input, init) {
    const url = input instanceof Request ? input.url : String(input);
    if (!isVendors.test(url)) return original(input, init);
    const { pathname, search } = new URL(url);
    const target = interceptor + pathname + search;
    return original(input instanceof Request ? new Request(target, input) : target, init);
  };
}
