import { anthropic } from "./anthropic.js";
import { chat } from "./chat.js";
import { moduleWire } from "./module.js";
import { responses } from "./responses.js";
import type { Wire, WireName } from "./types.js";

const WIRES: Record<WireName, Wire> = { openai: chat, "openai-responses": responses, anthropic };

export type { WireName };

export const WIRE_NAMES = Object.keys(WIRES) as WireName[];

export const isWireName = (provider: string): provider is WireName => Object.hasOwn(WIRES, provider);

/** Any other provider is the path of a module. */
export const wireFor = (provider: string): Wire => (isWireName(provider) ? WIRES[provider] : moduleWire);
