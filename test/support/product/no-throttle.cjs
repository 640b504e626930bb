// Preloaded into the action. Octokit leaves a second between writes, and three between comments, which the stand-in
// GitHub does not need. Its limiter starts each request from a timer, and only that timer is cut short.
const { setTimeout } = globalThis;
globalThis.setTimeout = Object.defineProperties(
  (task, ms, ...args) => setTimeout(task, String(task).includes(".doExecute(") ? 0 : ms, ...args),
  Object.getOwnPropertyDescriptors(setTimeout),
);
