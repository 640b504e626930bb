import type { JsonObject } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import type { ModelCall } from "../core/trace.js";
import type { Reply, Tokens, Wire } from "./types.js";

export type HttpHeaders = Record<string, string>;

export interface Post {
  /** After the vendor's base URL. */
  path: string;
  body: JsonObject;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: HttpHeaders;
  body: Uint8Array;
}

/**
 * A format as it travels over HTTP, in both directions: routecheck is the client towards a provider, and the
 * provider towards an agent. Inside routecheck a request always names its `model`. An API that names the model in
 * the URL moves it there in `toPost`, and back in `fromPost`.
 */
export interface Api extends Wire {
  toPost(request: JsonObject): Post;
  /** Whether a POST to this path, as the interceptor sees it, asks for a model turn. */
  serves(path: string): boolean;
  /** The request comes without its wish for a stream. */
  fromPost(post: Post): { request: JsonObject; wantsStream: boolean };
  respond(model: string, text: string, calls: ModelCall[]): JsonObject;
  /** A whole response as the stream that would have built it. `sent` is the body that asked for it. */
  stream(response: JsonObject, sent: JsonObject): { contentType: string; body: string | Uint8Array };
  readStreamedTokens(body: Buffer): Tokens | undefined;
  /** The title under which `lint` names a limit on the number of tools. */
  toolLimit?: { of: string; most: number };
}

/** One way of writing a tool's definition. */
export interface ToolShape {
  /** Stored in reports, so it never changes. */
  name: string;
  schemaKey: string;
  fits(raw: JsonObject): boolean;
  /** The key under which the definition itself stands, if it is wrapped. */
  wrapperKey?(raw: JsonObject): string | undefined;
  /** Here `type: custom` is an ordinary tool with a schema, not one that takes text. */
  customIsFunction?: boolean;
}

/** What a vendor demands of a tool's definition. */
export interface ToolRules {
  longestName: number;
  /** Whether a schema that is not strict may have oneOf, anyOf or allOf at its top. */
  allowsTopCombinator: boolean;
  strictRequiresAll: boolean;
}

export type ErrorMeaning = "quota" | "auth" | "too-long" | "filtered" | "no-such-model" | "bad-tool";

export interface ClientOptions {
  baseUrl: string;
  key: string;
  headers: HttpHeaders;
  timeoutMs: number;
  fetch(url: string | URL | Request, init?: RequestInit): Promise<Response>;
}

/** All that routecheck knows of one vendor. Nothing outside its folder names it. */
export interface Vendor {
  /** By the name that a suite gives as `provider`. The first is the one that compatible servers speak. */
  apis: Record<string, Api>;
  /** The model that `init` writes when none is given. */
  usualModel: string;
  /** The provider that `init` writes for the vendor's own service, where that is not its first. */
  hostedProvider?: string;
  /** Whether the name alone shows that a model is this vendor's. */
  makes(model: string): boolean;

  hostedUrl: string;
  /** The variables in which its clients look for another address, the most common first. */
  urlVariables: [string, ...string[]];
  /** An address as people write it, in the form that the vendor's client takes. */
  baseUrl(written: string): string;
  keyVariable: string;

  /** Loads the vendor's client, and gives a function that sends one request once. */
  connect(options: ClientOptions): Promise<(post: Post) => Promise<Reply>>;
  errorSigns: Partial<Record<ErrorMeaning, RegExp>>;
  toolShapes: ToolShape[];
  toolRules: ToolRules;

  /** The interceptor's address, in the form that the vendor's client takes. */
  interceptorUrl(url: string): string;
  /** Variables that an agent gets unless the user has set them. */
  agentDefaults?: Env;
  /** Whether a request for something other than a model turn was meant for this vendor. */
  claims(path: string, headers: HttpHeaders): boolean;
  /** The key that an agent sent, with any header that has to go on as it came. */
  readKey(headers: HttpHeaders): { key?: string; headers?: HttpHeaders };
  /** Where a request that is only passed on goes. */
  forwardUrl(baseUrl: string, path: string): string;
  /** The headers that authorise a request. It is given whole, so that it can be signed. */
  authorize(request: HttpRequest, key: string): Promise<HttpHeaders>;
}
