import type { CommandSpec } from "../command.ts";

export const fleetWatchingCommands: CommandSpec[] = [
  {
    usage: "fleet ensemble",
    aliases: ["list", "ls"],
    group: "The fleet",
    summary: "List the workers with their tokens and cost, and count the molecules by state",
    flags: [{ flags: "--all", help: "with every molecule that is waiting or finished" }],
    examples: ["cosm fleet ensemble"],
    run: async (invocation) => (await import("../fleet/ensemble.ts")).showEnsemble(invocation),
  },
  {
    usage: "fleet peek [molecule]",
    aliases: ["watch"],
    group: "The fleet",
    summary: "Watch the fleet on the whole screen, and enter a worker's terminal",
    examples: ["cosm fleet peek"],
    run: async (invocation) => (await import("../fleet/peek.ts")).peek(invocation),
  },
];
