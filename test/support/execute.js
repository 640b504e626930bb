import { spawn } from "node:child_process";

// Nothing of the caller's environment gets through, and any SDK's default address is a closed port on loopback.
export const BASE_ENV = {
  PATH: process.env.PATH,
  OPENAI_BASE_URL: "http://127.0.0.1:9/v1",
  ANTHROPIC_BASE_URL: "http://127.0.0.1:9",
  GOOGLE_GEMINI_BASE_URL: "http://127.0.0.1:9",
  GOOGLE_VERTEX_BASE_URL: "http://127.0.0.1:9",
  AWS_ENDPOINT_URL_BEDROCK_RUNTIME: "http://127.0.0.1:9",
  // Cloud SDKs would look for credentials at a metadata address.
  AWS_EC2_METADATA_DISABLED: "true",
  METADATA_SERVER_DETECTION: "none",
  NO_GCE_CHECK: "true",
  // As actions/checkout sets it.
  GIT_LFS_SKIP_SMUDGE: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function execute(command, args, { cwd, env, onStart } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd, env: { ...BASE_ENV, ...env } });
    const result = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => {
        result[name] += text;
      });
    child.on("error", reject).on("close", (status) => resolve({ ...result, status }));
    onStart?.(child);
  });
}
