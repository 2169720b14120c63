import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { leaseSchema, overlapSchema } from "../model/shapes.ts";
import { queryOf, rooted } from "./common.ts";
import { type Contexts, defineOperation } from "./operation.ts";

const targetsInput = z.array(z.string().min(1)).describe("Addresses, unique suffixes of them, or file paths");
const ttlInput = z.number().positive().describe("Seconds until the lease expires unless renewed");
const leasesOutput = z.object({ leases: z.array(leaseSchema) });

const targetsOf = (context: Contexts["universe"], symbols: string[]): string[] =>
  symbols.map((symbol) => rooted(context, symbol));

export const acquire = defineOperation({
  name: "lease.acquire",
  description: "Claim symbols before editing them. Grants all of them or none.",
  needs: "universe",
  readOnly: false,
  input: z.object({
    symbols: targetsInput.min(1),
    ttl: ttlInput.default(30),
    wait: z.number().nonnegative().default(0).describe("Seconds to queue if another agent holds one"),
    intent: z.string().optional().describe("What you mean to do; others who are refused see it"),
  }),
  output: leasesOutput.extend({
    overlaps: z.array(overlapSchema).describe("Others' leases in the blast radius, and unlanded changes"),
  }),
  handler: async ({ symbols, ttl, wait, intent }, context) => {
    const deadline = Date.now() + wait * 1000;
    const request = { targets: targetsOf(context, symbols), ttlSeconds: ttl, intent };
    for (let ticket: number | undefined; ; ) {
      // The workspace is looked at anew each time: the holder has probably changed the symbol.
      const answer = await context.universe.acquireLeases({
        ...(await queryOf(context)),
        ...request,
        wait: wait > 0 ? { ticket } : undefined,
      });
      if ("leases" in answer) return answer;
      ticket = answer.ticket;
      await context.universe.awaitTurn({ ticket, timeoutMs: deadline - Date.now() });
    }
  },
});

export const renew = defineOperation({
  name: "lease.renew",
  description: "Extend your leases; all of them if none is named.",
  needs: "universe",
  readOnly: false,
  input: z.object({ symbols: targetsInput.default([]), ttl: ttlInput.optional() }),
  output: leasesOutput,
  handler: async ({ symbols, ttl }, context) => ({
    leases: await context.universe.renewLeases({
      ...(await queryOf(context)),
      targets: targetsOf(context, symbols),
      ttlSeconds: ttl,
    }),
  }),
});

export const release = defineOperation({
  name: "lease.release",
  description: "End your leases; all of them if none is named.",
  needs: "universe",
  readOnly: false,
  input: z.object({ symbols: targetsInput.default([]) }),
  output: leasesOutput,
  handler: async ({ symbols }, context) => ({
    leases: await context.universe.releaseLeases({ ...(await queryOf(context)), targets: targetsOf(context, symbols) }),
  }),
});

export const list = defineOperation({
  name: "lease.list",
  description: "Who holds what, and until when.",
  needs: "universe",
  readOnly: true,
  input: z.object({}),
  output: leasesOutput,
  handler: async (_input, { universe }) => ({ leases: await universe.listLeases() }),
});

export const breakLease = defineOperation({
  name: "lease.break",
  description: "End another agent's leases. For a person: an agent should wait instead.",
  needs: "universe",
  readOnly: false,
  input: z.object({
    symbols: targetsInput.default([]),
    holder: z.string().optional().describe("Break all that this agent holds"),
  }),
  output: leasesOutput,
  handler: async ({ symbols, holder }, context) => {
    if (symbols.length === 0 && holder === undefined)
      throw new CosmError("usage", "Name a symbol, a file or a --holder", "See who holds what: cosm lease list");
    return {
      leases: await context.universe.breakLeases({
        ...(await queryOf(context)),
        targets: targetsOf(context, symbols),
        holder,
      }),
    };
  },
});
