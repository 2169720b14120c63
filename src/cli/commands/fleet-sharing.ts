import type { CommandSpec, Invocation, Outcome } from "../command.ts";

const group = "The fleet";

const work =
  (name: keyof typeof import("../fleet/sharing.ts")): CommandSpec["run"] =>
  async (invocation: Invocation): Promise<Outcome> =>
    (await import("../fleet/sharing.ts"))[name](invocation);

export const fleetSharingCommands: CommandSpec[] = [
  {
    usage: "fleet queue <molecules...>",
    group,
    summary: "Offer pending molecules to any machine that works for this universe",
    examples: ["cosm fleet queue mol-3f9a mol-77c0"],
    run: work("queue"),
  },
  {
    usage: "fleet hand <molecule> <universe>",
    group,
    summary: "Offer a molecule to a linked universe, whose admin accepts or declines it",
    examples: ["cosm fleet hand mol-3f9a acme/money"],
    run: work("hand"),
  },
  {
    usage: "fleet inbox [molecule]",
    group,
    summary: "List the molecules that linked universes have handed here, or show all that one would run",
    examples: ["cosm fleet inbox", "cosm fleet inbox mol-3f9a"],
    run: work("inbox"),
  },
  {
    usage: "fleet accept <molecule>",
    group,
    summary: "As an admin, read a molecule that was handed here, and let this universe's workers run it",
    flags: [{ flags: "--yes", help: "accept it; without this it is only shown" }],
    examples: ["cosm fleet accept mol-3f9a", "cosm fleet accept mol-3f9a --yes"],
    run: work("accept"),
  },
  {
    usage: "fleet decline <molecule>",
    group,
    summary: "As an admin, refuse a molecule that was handed here",
    flags: [{ flags: "-m, --reason <text>", help: "what its sender is told", required: true }],
    examples: ['cosm fleet decline mol-3f9a -m "Money has no currencies by design"'],
    run: work("decline"),
  },
];
