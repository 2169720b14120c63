import type { CommandSpec, Flag, Invocation, Outcome } from "../command.ts";

const group = "The fleet";

type Verbs = typeof import("../fleet/verbs.ts");

const verb =
  (name: keyof Verbs): CommandSpec["run"] =>
  async (invocation: Invocation): Promise<Outcome> =>
    (await import("../fleet/verbs.ts"))[name](invocation);

const reason = (help: string): Flag => ({ flags: "-m, --reason <text>", help });

export const fleetCommands: CommandSpec[] = [
  {
    usage: "fleet formulas",
    group,
    summary: "List the formulas: cosm's, and those in the project's formulas folder",
    examples: ["cosm fleet formulas"],
    run: verb("formulas"),
  },
  {
    usage: "fleet nucleate <formula>",
    aliases: ["new", "create"],
    group,
    summary: "Make a molecule, a task in steps, from a formula's name or file",
    flags: [
      { flags: "--var <name=value>", help: "a variable of the formula; repeat it for each", type: "list" },
      { flags: "--needs <molecule>", help: "one whose work must land first; may be repeated", type: "list" },
      { flags: "--symbols <symbol>", help: "a symbol or file that it will change; may be repeated", type: "list" },
      { flags: "--adapter <name>", help: "who does its agent steps: cosm, claude, codex, gemini or aider" },
      { flags: "--model <name>", help: "the model for its agent and model steps" },
      { flags: "--title <text>", help: "in place of the formula's" },
      { flags: "--on <branch>", help: "where it starts from and lands (default: this workspace's branch)" },
      { flags: "--egress <allow|deny>", help: "whether its programs may use the network" },
      { flags: "--queue", help: "leave it queued, for any worker to claim" },
      { flags: "--allow-secrets", help: "go ahead though a variable or prompt looks like a secret" },
    ],
    examples: [
      'cosm fleet nucleate feature --var goal="Weekend prices" --symbols nightlyPrice',
      "cosm fleet new formulas/release.toml --needs mol-3f9a",
    ],
    run: verb("nucleate"),
  },
  {
    usage: "fleet tackle <molecule>",
    aliases: ["start", "resume"],
    group,
    summary: "Put a worker on it, or a fresh one after a crash, from the last recorded step",
    flags: [
      { flags: "--by-hand", help: "start no worker: make its workspace, for you or an agent of yours" },
      { flags: "--force", help: "replace a worker that is alive" },
      { flags: "--no-tmux", help: "run the worker outside tmux, as COSM_FLEET_TMUX=0 does" },
    ],
    examples: ["cosm fleet tackle mol-3f9a", "cosm fleet start 3f9a --by-hand"],
    run: verb("tackle"),
  },
  {
    usage: "fleet evolve [molecule]",
    aliases: ["record"],
    group,
    summary: "Run a step's gates and record it, from inside the step or by hand",
    flags: [
      { flags: "-m, --evidence <text>", help: "what was done or found" },
      { flags: "--file <file>", help: "read the evidence from a file, or - for standard input" },
      { flags: "--claim <text>", help: "a finding, with its sources last in brackets; may be repeated", type: "list" },
      { flags: "--step <id>", help: "which step (default: the next)", env: "COSM_STEP" },
    ],
    examples: ['cosm fleet evolve -m "Read the router" --claim "Empty paths panic [Router.Dispatch]"'],
    run: verb("evolve"),
  },
  {
    usage: "fleet complete [molecule]",
    aliases: ["finish"],
    group,
    summary: "Run its own gates and call it completed, once every step is recorded",
    examples: ["cosm fleet complete mol-3f9a"],
    run: verb("complete"),
  },
  {
    usage: "fleet wait <molecule>",
    group,
    summary: "Wait for it; exits 1 if it ends any way but completed, or has no worker",
    flags: [
      { flags: "--timeout <seconds>", help: "give up after this long", type: "number" },
      { flags: "--patient", help: "go on while it has no worker, since a runner will give it one" },
    ],
    examples: ["cosm fleet wait mol-3f9a --timeout 600"],
    run: verb("wait"),
  },
  {
    usage: "fleet done [molecule]",
    aliases: ["land"],
    group,
    summary: "Verify a completed molecule's work, land it, and clear up",
    flags: [
      { flags: "--allow-unverified", help: "land though the gates cannot run, or do not cover the change" },
      { flags: "--require-verified", help: "refuse where the project has no gates" },
      { flags: "--allow-test-changes", help: "land though it removes or changes tests" },
    ],
    examples: ["cosm fleet done mol-3f9a"],
    run: verb("done"),
  },
  {
    usage: "fleet show [molecule]",
    aliases: ["status"],
    group,
    summary: "Its state, worker, steps and claims",
    examples: ["cosm fleet show mol-3f9a"],
    run: verb("show"),
  },
  {
    usage: "fleet freeze [molecule]",
    aliases: ["pause"],
    group,
    summary: "End its worker and keep it as it is",
    flags: [reason("why")],
    examples: ['cosm fleet freeze mol-3f9a -m "Until the schema is settled"'],
    run: verb("freeze"),
  },
  {
    usage: "fleet thaw <molecule>",
    aliases: ["unpause"],
    group,
    summary: "Let a frozen or stuck molecule be tackled again",
    examples: ["cosm fleet thaw mol-3f9a"],
    run: verb("thaw"),
  },
  {
    usage: "fleet stuck [molecule]",
    aliases: ["block"],
    group,
    summary: "Freeze it as needing a person",
    flags: [reason("what it needs")],
    examples: ['cosm fleet stuck -m "Which currency are the prices in?"'],
    run: verb("stuck"),
  },
  {
    usage: "fleet collapse [molecule]",
    aliases: ["cancel"],
    group,
    summary: "Give it up; its work is kept on a branch and in its folder",
    flags: [reason("why")],
    examples: ['cosm fleet collapse mol-3f9a -m "No longer wanted"'],
    run: verb("collapse"),
  },
  {
    usage: "fleet verify [molecule]",
    aliases: ["check"],
    group,
    summary: "Check the citations, files and hash chain of one or all; exits 1 on damage",
    examples: ["cosm fleet verify mol-3f9a"],
    run: verb("verify"),
  },
  {
    usage: "fleet refuse <molecule> <claim>",
    aliases: ["reject"],
    group,
    summary: "Refuse a claim, which reopens its step and those that need it",
    flags: [{ ...reason("what is wrong, for the next worker's briefing"), required: true }],
    examples: ['cosm fleet refuse mol-3f9a build:2 -m "Sunday is a weekend night too"'],
    run: verb("refuse"),
  },
  {
    usage: "fleet worker <molecule>",
    isHidden: true,
    group,
    summary: "What tackle starts",
    examples: ["cosm fleet tackle mol-3f9a"],
    run: async () => (await import("../fleet/worker.ts")).runWorker(),
  },
];
