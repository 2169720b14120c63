import type { CommandSpec, Flag } from "../command.ts";
import { demoRun } from "./demo-run.ts";

const group = "The fleet";
const budget = "Budget";

const RUNNING: Flag[] = [
  { flags: "--parallel <count>", help: "workers on this machine at once (default 4)", type: "number" },
  { flags: "--depth <steps>", help: "how far a blast radius holds others back (default 2)", type: "number" },
  { flags: "--dry-run", help: "show the order and the reasons, and change nothing" },
  { flags: "--allow-unverified", help: "land though the gates cannot run, or do not cover the change" },
  { flags: "--require-verified", help: "land nothing where the project has no gates" },
  { flags: "--allow-test-changes", help: "land work that removes or changes tests, with no review" },
  { flags: "--no-tmux", help: "run the workers outside tmux, as COSM_FLEET_TMUX=0 does" },
  { flags: "--max-tokens <count>", help: "tokens in all, earlier runs included", type: "number", group: budget },
  {
    flags: "--max-cost <dollars>",
    help: "dollars in all; stops if a step tells no cost",
    type: "number",
    group: budget,
  },
  {
    flags: "--max-minutes <count>",
    help: "of this run, after which its workers are ended",
    type: "number",
    group: budget,
  },
  {
    flags: "--max-restarts <count>",
    help: "workers replaced with no step recorded (default 5)",
    type: "number",
    group: budget,
  },
];

export const fleetRunningCommands: CommandSpec[] = [
  {
    usage: "fleet run [molecules...]",
    group,
    summary: "Work and land a mission file's molecules, those named, or all; exits 1 unless all land",
    flags: [
      ...RUNNING,
      { flags: "--queue", help: "only make a mission's molecules, and offer them to every machine" },
      { flags: "--allow-secrets", help: "go ahead though a mission's variable looks like a secret" },
    ],
    examples: [
      "cosm fleet run mission.toml --dry-run",
      "cosm fleet run mission.toml --max-cost 20",
      "cosm fleet run 3f9a 77c0",
    ],
    run: async (invocation) => (await import("../fleet/running.ts")).runMolecules(invocation),
  },
  {
    usage: "fleet work",
    group,
    summary: "Claim, work and land what is queued, beside any other machines, until none is left",
    flags: [{ flags: "--follow", help: "then wait for more" }, ...RUNNING],
    examples: ["cosm fleet work --follow --parallel 2"],
    run: async (invocation) => (await import("../fleet/running.ts")).workMolecules(invocation),
  },
  {
    usage: "fleet demo [dir]",
    group,
    summary: "Watch a mission on an example app be killed half-way and finish; needs no model or key",
    examples: ["cosm fleet demo", "cosm fleet demo ./camping"],
    run: demoRun(async () => (await import("../fleet/demo.ts")).runFleetDemo),
  },
];
