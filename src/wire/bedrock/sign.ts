import { Sha256 } from "@smithy/core/checksum";
import { SignatureV4, type SignatureV4Init } from "@smithy/signature-v4";
import type { HttpRequest } from "../vendor.js";

type Credentials = SignatureV4Init["credentials"];

/** A signature covers the host, the path and the body, so an agent's own is of no use once its request is passed on. */
export async function signed(request: HttpRequest, credentials: Credentials, region: string): Promise<HttpRequest> {
  const { protocol, hostname, host, pathname, searchParams } = new URL(request.url);
  const signer = new SignatureV4({ service: "bedrock", region, credentials, sha256: Sha256 });
  const { headers } = await signer.sign({
    method: request.method,
    protocol,
    hostname,
    path: pathname,
    query: Object.fromEntries(searchParams),
    headers: { ...request.headers, host },
    body: request.body,
  });
  return { ...request, headers };
}
