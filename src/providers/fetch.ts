import { request as httpRequest } from "node:http";
import { LIMITS, mebibytes } from "../core/limits.js";
import { NoGrade } from "../core/trace.js";

/** The part of `fetch` that the SDKs use, on node:http. The built-in one takes over twice the processor time. */
export async function lightFetch(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const target = String(url);
  const send = target.startsWith("https:") ? (await import("node:https")).request : httpRequest;
  const headers = Object.fromEntries(init.headers as Headers);
  return new Promise((resolve, reject) => {
    const request = send(target, { method: init.method, headers }, (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      response.on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size <= LIMITS.responseBytes) chunks.push(chunk);
        else
          request.destroy(
            new NoGrade("truncated", `The response is over the limit of ${mebibytes(LIMITS.responseBytes)}.`),
          );
      });
      response.on("error", reject);
      // Resolving only at the end keeps the SDK's time-out running while the body arrives.
      response.on("end", () => {
        const status = response.statusCode ?? 0;
        const received = Object.entries(response.headers).map(([name, value]): [string, string] => [
          name,
          String(value),
        ]);
        const text = async (): Promise<string> => Buffer.concat(chunks).toString();
        resolve({
          ok: status >= 200 && status < 300,
          status,
          url: target,
          headers: new Headers(received),
          text,
        } as Response);
      });
    });
    // Node's own signal option watches every stream, which costs more than the rest of the request.
    const { signal } = init;
    const abort = (): void => void request.destroy(signal?.reason);
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    request.on("error", reject).on("close", () => signal?.removeEventListener("abort", abort));
    request.end(init.body);
  });
}
