// The server that a host starts beside a workspace, and keeps for as long as its agent runs.
import { setTimeout as sleep } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { mcpIdentities } from "../hosts/identity.ts";
import { readingTools } from "../operations/tools/reading-tools.ts";
import { renewedLeaseTool, writingTools } from "../operations/tools/writing-tools.ts";
import { WarmWorkspace } from "../workspace/warm.ts";
import { KeptLeases } from "./kept-leases.ts";
import { mcpServer, type Seating } from "./server.ts";

/** How long the calls in hand may take at the end. One that queues for a lease is not waited for beyond it. */
const PARTING_MS = 3000;

export interface LocalServer {
  /** Answers the calls in hand, and frees the leases that it took. */
  close(): Promise<void>;
}

/** `named` is the agent's name, where the user gave one. The workspace need not exist until the first call. */
export async function serveWorkspace(transport: Transport, cwd: string, named?: string): Promise<LocalServer> {
  const warm = new WarmWorkspace(cwd, named);
  const identify = mcpIdentities(cwd, named);
  const kept = new KeptLeases(() => warm.open());
  const running = new Set<Promise<unknown>>();

  const seated: Seating = async ({ signal, ...call }, work) => {
    const { agent, lineage } = await identify(call);
    const workspace = await warm.open();
    const reply = await work({ agent, lineage, cwd, workspace, universe: workspace.universe });
    // Nobody hears of a grant that comes after the call was cancelled, so it is left to expire.
    if (!signal.aborted) kept.keep(reply.granted ?? []);
    kept.use(agent, reply.used ?? []);
    const lapsed = kept.takeLapsed(agent).filter((address) => !reply.granted?.some((one) => one.address === address));
    const notice = lapsed.length > 0 && `Your unused leases have ended; lease again if needed: ${lapsed.join(", ")}`;
    return { ...reply, lines: [notice, ...reply.lines] };
  };

  const server = mcpServer([...readingTools, renewedLeaseTool, ...writingTools], (call, work) => {
    const reply = seated(call, work);
    const settled = reply.catch(() => {}).finally(() => running.delete(settled));
    running.add(settled);
    return reply;
  });
  await server.connect(transport);
  return {
    close: async () => {
      // A request that came with the end of the input has not reached its handler yet.
      await sleep(0);
      await Promise.race([Promise.all(running), sleep(PARTING_MS, undefined, { ref: false })]);
      await kept.releaseAll().catch(() => {});
      await sleep(0);
      await server.close();
      if (running.size === 0) await warm.close();
    },
  };
}
