import type { JsonObject } from "../core/json.js";
import type { Env } from "../core/secrets.js";
import type { Tool } from "../core/tool.js";
import type { ModelCall } from "../core/trace.js";
import type { Reply, Wire } from "./types.js";

export type HttpHeaders = Record<string, string>;

export const NO_KEY = "none";

export interface Post {
  /** After the vendor's base URL, or at the interceptor after the trial's own address. It may have a query. */
  path: string;
  body: JsonObject;
  headers?: HttpHeaders;
}

/** A request on its way to a vendor, before it has an address and is authorised. */
export interface Unsent {
  method: string;
  /** With its query. */
  path: string;
  headers: HttpHeaders;
  body: Uint8Array;
}

export type HttpRequest = Omit<Unsent, "path"> & { url: string };

export interface Stream {
  contentType: string;
  body: string | Uint8Array;
}

/** A request, and the answer that the agent was given. */
export interface Answered {
  request: JsonObject;
  response: JsonObject;
}

export interface Threads {
  /** The request with all that the provider would add to it. Undefined if it goes on from an answer that is not known. */
  unthreaded(request: JsonObject, answers: ReadonlyMap<string, Answered>): JsonObject | undefined;
  /** The error on which a client sends its whole history again. */
  lost: { status: number; body: JsonObject };
}

/**
 * A format as it travels over HTTP, in both directions: routecheck is the client towards a provider, and the
 * provider towards an agent. Inside routecheck a request always has its `model`, and a flat list of `tools`. An API
 * that keeps them elsewhere moves them there in `toPost`, and back in `fromPost`.
 */
export interface Api extends Wire {
  toPost(request: JsonObject): Post;
  /** Whether a POST to this path, less its query and any leading `/v1`, asks for a model turn. */
  serves(path: string): boolean;
  /** The request comes without its wish for a stream. Undefined if the body is for a model that has no tools. */
  fromPost(post: Post): { request: JsonObject; wantsStream: boolean } | undefined;
  respond(model: string, text: string, calls: ModelCall[]): JsonObject;
  /** A whole response as the stream that would have built it. `sent` asked for it. */
  stream(response: JsonObject, sent: Post): Stream | Promise<Stream>;
  /** A stream as the whole response. Gives undefined, or throws, if it was cut off. */
  gather(stream: Buffer): Promise<JsonObject | undefined>;
  /** The id of the answer that a GET of this path asks for again. */
  answerAt?(path: string): string | undefined;
  /** For a format in which the provider can keep the tools and the history. */
  threads?: Threads;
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
  /** Where the wrapper's key is not the tool's type. */
  wrapper?: string;
  /** Whether a tool is in this shape, but for its `wrapper`. */
  fitsBare?(raw: JsonObject): boolean;
  /** The name of a tool that the vendor defines, in a shape that has no `type` to show it. */
  builtinName?(raw: JsonObject): string | undefined;
  /** For a shape that holds its schema deeper down, or in a dialect: the keys that it takes up, and what they come to. */
  schema?: { keys: string[]; read(body: JsonObject): Pick<Tool, "parameters" | "written"> };
  /** The tools in a group that is written as one. */
  membersOf?(raw: JsonObject): JsonObject[] | undefined;
  /** Here `type: custom` is an ordinary tool with a schema, not one that takes text. */
  customIsFunction?: boolean;
}

/** What a vendor demands of a tool's definition. */
export interface ToolRules {
  longestName: number;
  /** The marks that a name may hold besides letters and digits. */
  marksInNames: string;
  /** Whether a schema that is not strict may have oneOf, anyOf or allOf at its top. */
  allowsTopCombinator: boolean;
  strictRequiresAll: boolean;
}

export type ErrorMeaning = "quota" | "auth" | "too-long" | "filtered" | "no-such-model" | "bad-tool";

export interface Destination {
  baseUrl: string;
  /** The query that was written after the base URL. */
  query: Record<string, string>;
  /** `NO_KEY` where there is none. */
  key: string;
  env: Env;
}

export interface ClientOptions extends Destination {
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

  /** Its id in the table of prices, for a cloud that sells others' models. */
  pricedAs?: string;
  /** `{region}` is for `address` to fill in. */
  hostedUrl: string;
  /** The addresses of its model turns, for clients that know no other. */
  hosts: RegExp;
  /** The variables in which its clients look for another address, the most common first. */
  urlVariables: [string, ...string[]];
  /** An address as people write it, in the form that the vendor's client takes. */
  baseUrl(written: string): string;
  /** The first that is set holds the key. */
  keyVariables: [string, ...string[]];

  /** Loads the vendor's client, and gives a function that sends one request once. */
  connect(options: ClientOptions): Promise<(post: Post) => Promise<Reply>>;
  errorSigns: Partial<Record<ErrorMeaning, RegExp>>;
  toolShapes: ToolShape[];
  toolRules: ToolRules;

  /** The interceptor's address, in the form that the clients which read this variable take. */
  interceptorUrl(url: string, variable: string): string;
  /** What an agent's client needs in order to start with no real key. `hasOtherKey` is about the other vendors. */
  placeholders(env: Env, hasOtherKey: boolean): Env;
  /** An agent's `baseUrl`, `apiKeyEnv` and `headers` hold for all its requests to this vendor, not only if it has its tools. */
  takesAgentSettings?: boolean;
  /** Variables that an agent gets unless the user has set them. */
  agentDefaults?: Env;
  /** Whether a request for something other than a model turn was meant for this vendor. */
  claims(path: string, headers: HttpHeaders): boolean;
  /** The paths, less any leading `/v1`, whose answers can hold no call. No other request is passed on unread. */
  holdsNoCall: RegExp;
  /** For a vendor whose client can get a token by itself: whether the environment says how, and where it asks for one. */
  signIn?: { isSetUp(env: Env): boolean; path: string };
  /** The key that an agent sent, with any header that has to go on as it came. */
  readKey(headers: HttpHeaders, query: URLSearchParams): { key?: string; headers?: HttpHeaders };
  /** Gives a request its address and authorisation. It is handed all of it, so that it can sign it. */
  address(request: Unsent, to: Destination): Promise<HttpRequest>;
}
