import { CosmError } from "../../model/errors.ts";
import { brief, plural } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { colours, columns } from "../terminal.ts";
import { demoRun } from "./demo-run.ts";
import { REV } from "./flags.ts";

const care = (): Promise<typeof import("../../operations/care.ts")> => import("../../operations/care.ts");
const group = "Look after it";
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

function within(name: string, value: unknown, least: number, most: number): number {
  if (typeof value === "number" && value >= least && value <= most) return value;
  throw new CosmError("usage", `--${name} is from ${least} to ${most}`, "See: cosm stress --help");
}

export const careCommands: CommandSpec[] = [
  operationCommand({
    usage: "init",
    group: "Start",
    summary: "Record this folder as a universe",
    flags: [
      { flags: "--name <name>", help: "the universe's name (default: the folder's)" },
      { flags: "--from <backup>", help: "restore a backup here instead; files that are here stay" },
      { flags: "--set <key=value>", help: "a setting to start with; may be repeated", type: "list" },
    ],
    examples: ["cosm init", "cosm init --from ../shop.cosm"],
    operation: async () => (await care()).init,
    render: ({ universe, revision, files, symbols, edges }) => [
      `Universe ${colours.bold(universe)} is at ${colours.yellow(brief(revision))}: ${plural(files, "file")}, ${plural(symbols, "symbol")}, ${plural(edges, "edge")}`,
      colours.dim("Next: cosm outline PATH, or cosm impact SYMBOL"),
    ],
  }),
  {
    usage: "demo [dir]",
    group: "Start",
    summary: "Watch two agents work in one file of an example app",
    examples: ["cosm demo", "cosm demo ./camping"],
    run: demoRun(async () => (await import("../demo/index.ts")).runDemo),
  },
  operationCommand({
    usage: "materialize <dir>",
    group,
    summary: "Write a revision's files into a new folder",
    flags: [REV],
    examples: ["cosm materialize ../copy --rev HEAD~5"],
    operation: async () => (await care()).materialize,
    render: ({ revision, files, path }) =>
      `Wrote ${plural(files, "file")} of ${colours.yellow(brief(revision))} to ${path}`,
  }),
  operationCommand({
    usage: "config [key] [value]",
    group,
    summary: "List the settings, or read or change one",
    examples: [
      "cosm config",
      "cosm config workspace.setup 'npm run build'",
      "cosm config workspace.link node_modules,target",
    ],
    operation: async () => (await care()).config,
    render: ({ settings }) => columns(Object.entries(settings).map(([key, value]) => [key, String(value)])),
  }),
  operationCommand({
    usage: "fsck",
    group,
    summary: "Check the universe for damage",
    flags: [{ flags: "--repair", help: "rebuild what is derived" }],
    examples: ["cosm fsck", "cosm fsck --repair"],
    operation: async () => (await care()).fsck,
    render: ({ ok, problems, repaired }) => [
      ...repaired.map(({ message }) => `${colours.green("repaired")} ${message}`),
      ...problems.map(({ kind, message }) => `${colours.red(kind)} ${message}`),
      ok
        ? "No damage found."
        : `${plural(problems.length, "problem")}. ${problems.every((one) => one.repairable) ? "Mend with: cosm fsck --repair" : "Restore a backup: cosm init --from BACKUP"}`,
    ],
    status: ({ ok }) => Number(!ok),
  }),
  operationCommand({
    usage: "gc",
    group,
    summary: "Delete what nothing needs, and give the space back",
    flags: [
      { flags: "--keep-days <days>", help: "keep what the operations of these days need (default 14)", type: "number" },
      { flags: "--force", help: "keep fewer days though other machines have workspaces" },
    ],
    examples: ["cosm gc"],
    operation: async () => (await care()).gc,
    render: ({ removed, bytes_before, bytes_after }) => {
      const counts = Object.entries(removed)
        .filter(([, count]) => count > 0)
        .map(([kind, count]) => `${kind}: ${count}`);
      if (bytes_before === 0) return `Removed ${counts.join(", ") || "nothing"}`;
      return `${megabytes(bytes_before)} → ${megabytes(bytes_after)}${counts.length > 0 ? ` (removed ${counts.join(", ")})` : ""}`;
    },
  }),
  operationCommand({
    usage: "backup <file>",
    group,
    summary: "Write the whole universe to one file",
    examples: ["cosm backup ../shop.cosm"],
    operation: async () => (await care()).backup,
    render: ({ file, bytes }) => [
      `Wrote ${file} (${megabytes(bytes)})`,
      colours.dim("Restore it with: cosm init --from FILE"),
    ],
  }),
  {
    usage: "stress",
    group,
    summary: "Set agents on a scratch copy, kill some, and look for losses",
    flags: [
      { flags: "--agents <count>", help: "how many processes (default 8)", type: "number" },
      { flags: "--seconds <seconds>", help: "for how long (default 10)", type: "number" },
      { flags: "--kill-rate <share>", help: "the share of edits to kill (default 0.2)", type: "number" },
      { flags: "--seed <number>", help: "seeds the agents' choices (default 1)", type: "number" },
    ],
    examples: ["cosm stress --agents 32 --seconds 30"],
    run: async ({ given: { agents = 8, seconds = 10, killRate = 0.2, seed = 1 }, cwd }) => {
      const plan = {
        agents: Math.floor(within("agents", agents, 1, 256)),
        seconds: within("seconds", seconds, 1, 3600),
        killRate: within("kill-rate", killRate, 0, 1),
        seed: Number(seed),
      };
      const workspace = await (await import("../../workspace/workspace.ts")).Workspace.open(cwd);
      await workspace.close();
      const { renderStress, runStress } = await import("../stress/index.ts");
      const report = await runStress({ universeFile: workspace.universeFile, ...plan });
      return { value: report, text: () => renderStress(report), status: Number(!report.ok) };
    },
  },
];
