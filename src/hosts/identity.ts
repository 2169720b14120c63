import { randomBytes } from "node:crypto";
import type { Lineage } from "../model/shapes.ts";

/** Who makes a request, and what the host has said of the run that it belongs to. */
export interface Identity {
  agent: string;
  lineage?: Lineage;
  /** The host's hooks end this agent's leases when its turn does. */
  isHooked?: boolean;
}

/** What an MCP server knows of one call. */
export interface McpCall {
  /** The name that the client gave when it connected. */
  client?: string;
  tool: string;
  input: Record<string, unknown>;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
}

/** For an MCP server that was started in `cwd`: tells who each call is from. `named` is a name that the user gave. */
export function mcpIdentities(_cwd: string, named?: string): (call: McpCall) => Promise<Identity> {
  const own = randomBytes(4).toString("hex");
  return async ({ client = "mcp" }) => ({ agent: named ?? `${client}-${own}` });
}
