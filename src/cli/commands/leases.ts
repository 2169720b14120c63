import type { Lease } from "../../model/shapes.ts";

import { type CommandSpec, type Flag, operationCommand } from "../command.ts";
import { overlapText } from "../render/changes.ts";
import { leaseLines } from "../render/code.ts";
import { colours } from "../terminal.ts";

const leases = (): Promise<typeof import("../../operations/leases.ts")> => import("../../operations/leases.ts");
const group = "Lease";
const MOST_LISTED = 10;
const TTL: Flag = { flags: "--ttl <seconds>", help: "how long it lasts unless renewed (30 at first)", type: "number" };

function each(all: Lease[], line: (lease: Lease) => string | string[]): string[] {
  return all.length > 0 ? all.flatMap(line) : ["No such leases are held."];
}

export const leaseCommands: CommandSpec[] = [
  operationCommand({
    usage: "lease acquire <symbols...>",
    group,
    summary: "Claim symbols or files: all of them or none",
    flags: [
      TTL,
      { flags: "--wait <seconds>", help: "queue this long if another agent holds one", type: "number" },
      { flags: "-m, --message <intent>", help: "what you mean to do; those who are refused see it" },
    ],
    examples: [
      'cosm lease acquire Router.Dispatch --agent alice -m "Reject empty paths"',
      "cosm lease acquire tax Cart.total --ttl 120 --wait 60",
    ],
    operation: async () => (await leases()).acquire,
    input: ({ given }) => ({ ...given, intent: given.message }),
    render: (grant) =>
      each(grant.leases, ({ address, agent_id, expires_at, token, blast_radius }) => [
        `Leased ${colours.bold(address)} to ${agent_id} until ${expires_at} ${colours.dim(`(token ${token})`)}`,
        blast_radius.length > 0 ? "Blast radius:" : "Blast radius: nothing found",
        ...blast_radius.slice(0, MOST_LISTED).map((dependant) => `  ${dependant}`),
        ...(blast_radius.length > MOST_LISTED ? [colours.dim(`  and ${blast_radius.length - MOST_LISTED} more`)] : []),
      ]),
    warnings: ({ overlaps }) =>
      overlaps.map((overlap) => `${overlap.state === "leased" ? "In the blast radius, " : ""}${overlapText(overlap)}`),
  }),
  operationCommand({
    usage: "lease renew [symbols...]",
    group,
    summary: "Extend your leases",
    flags: [TTL],
    examples: ["cosm lease renew Router.Dispatch --ttl 60", "cosm lease renew"],
    operation: async () => (await leases()).renew,
    render: (answer) => each(answer.leases, ({ address, expires_at }) => `Renewed ${address} until ${expires_at}`),
  }),
  operationCommand({
    usage: "lease release [symbols...]",
    group,
    summary: "End your leases",
    examples: ["cosm lease release Router.Dispatch", "cosm lease release"],
    operation: async () => (await leases()).release,
    render: (answer) => each(answer.leases, ({ address }) => `Released ${address}`),
  }),
  operationCommand({
    usage: "lease list",
    group,
    summary: "Show who holds what",
    examples: ["cosm lease list"],
    operation: async () => (await leases()).list,
    render: (answer) => (answer.leases.length > 0 ? leaseLines(answer.leases) : "No leases are held."),
  }),
  operationCommand({
    usage: "lease break [symbols...]",
    group,
    summary: "End another agent's leases",
    flags: [{ flags: "--holder <agent>", help: "all that this agent holds" }],
    examples: ["cosm lease break Router.Dispatch", "cosm lease break --holder alice"],
    operation: async () => (await leases()).breakLease,
    render: (answer) => each(answer.leases, ({ address, agent_id }) => `Broke the lease of ${agent_id} on ${address}`),
  }),
];
