import { CosmError } from "../../model/errors.ts";
import { brief, someOf } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { readBytes } from "../read-input.ts";
import { distanceText, writtenLines } from "../render/changes.ts";
import { landedLines } from "../render/landing.ts";
import { branchLines } from "../render/status.ts";
import { colours, columns } from "../terminal.ts";
import { ALLOW, DRY_RUN, FORCE, LINEAGE, MESSAGE, RELEASE, writeInputOf } from "./flags.ts";
import { NO_WAIT } from "./verification.ts";
import { inputWithSource } from "./writing.ts";

const teamwork = (): Promise<typeof import("../../operations/teamwork.ts")> => import("../../operations/teamwork.ts");
const group = "Work together";

export const teamworkCommands: CommandSpec[] = [
  operationCommand({
    usage: "workspace create <name> <dir>",
    group,
    summary: "Make a private branch and its folder",
    flags: [{ flags: "--on <branch>", help: "stack it on this branch instead of the trunk" }],
    examples: ["cosm workspace create alice ../shop-alice --agent alice"],
    operation: async () => (await teamwork()).workspaceCreate,
    render: ({ workspace, path, borrowed }) => [
      `Created workspace ${colours.bold(workspace)} in ${path}`,
      ...(borrowed.length > 0 ? [`  Linked or copied: ${someOf(borrowed, 10)}`] : []),
    ],
  }),
  operationCommand({
    usage: "workspace list",
    group,
    summary: "List the workspaces",
    examples: ["cosm workspace list"],
    operation: async () => (await teamwork()).workspaceList,
    render: ({ workspaces }) =>
      columns(
        workspaces.map((one) => [
          one.current ? colours.green(`* ${one.workspace}`) : `  ${one.workspace}`,
          `on ${one.branch}`,
          one.path + (one.missing ? colours.red(" (missing)") : ""),
          colours.dim(distanceText(one)),
        ]),
      ),
  }),
  operationCommand({
    usage: "workspace remove <name>",
    group,
    summary: "Delete a workspace whose work has landed",
    flags: [{ flags: "--force", help: "even with unrecorded or unlanded work" }],
    examples: ["cosm workspace remove alice"],
    operation: async () => (await teamwork()).workspaceRemove,
    render: ({ workspace, path, ignored }) => [
      `Removed workspace ${workspace} (${path})`,
      ...(ignored.length > 0 ? [`  With its ignored files: ${someOf(ignored, 10)}`] : []),
    ],
  }),
  operationCommand({
    usage: "branch [name]",
    group,
    summary: "List branches, or make or delete one",
    flags: [
      { flags: "--on <branch>", help: "stack it on this branch instead of the current one" },
      { flags: "-d, --delete", help: "delete it" },
      { flags: "--force", help: "even with unlanded work" },
    ],
    examples: ["cosm branch", "cosm branch part-two", "cosm branch part-two --delete"],
    operation: async () => (await teamwork()).branch,
    render: (answer, given) => [
      ...(given.name ? [`${given.delete ? "Deleted" : "Created"} branch ${given.name}`] : []),
      ...branchLines(answer),
    ],
  }),
  operationCommand({
    usage: "switch <branch>",
    group,
    summary: "Put this workspace on another branch",
    flags: [{ flags: "-c, --create", help: "make the branch first, on the current one" }],
    examples: ["cosm switch main", "cosm switch -c part-two"],
    operation: async () => (await teamwork()).switchTo,
    render: ({ branch, revision }) => `On ${colours.bold(branch)} at ${colours.yellow(brief(revision))}`,
  }),
  operationCommand({
    usage: "stack",
    group,
    summary: "Show the branches below and above this one",
    examples: ["cosm stack"],
    operation: async () => (await teamwork()).stack,
    render: branchLines,
  }),
  operationCommand({
    usage: "sync",
    group,
    summary: "Bring the trunk into this workspace",
    flags: [{ flags: "--abort", help: "give up a sync that met conflicts" }, DRY_RUN, ...ALLOW],
    examples: ["cosm sync"],
    operation: async () => (await teamwork()).sync,
    render: (answer, { abort }) =>
      abort ? "The sync is given up." : writtenLines(answer, "Synced to", `Up to date at ${brief(answer.revision)}.`),
  }),
  operationCommand({
    usage: "resolve [target]",
    group,
    summary: "Settle conflicts in a symbol, a file or everywhere",
    flags: [
      { flags: "--ours", help: "keep this workspace's side" },
      { flags: "--theirs", help: "take the side that came in" },
      { flags: "-f, --file <file>", help: "new text for the symbol or file; - for standard input" },
      MESSAGE,
      ...ALLOW,
      ...LINEAGE,
    ],
    examples: ["cosm resolve tax --theirs", "cosm resolve tax --file both.py", "cosm resolve --ours"],
    operation: async () => (await teamwork()).resolve,
    input: async (invocation) => {
      const [side, other] = ["ours", "theirs"].filter((one) => invocation.given[one]);
      if (other)
        throw new CosmError(
          "usage",
          "--ours cannot go with --theirs",
          "To keep something of both, give new text with --file.",
        );
      return { ...(await inputWithSource(invocation)), side };
    },
    render: (answer) =>
      answer.left.length > 0
        ? `Settled. Conflicts are left in ${someOf(answer.left)}`
        : writtenLines(answer, "Settled, and synced to", "Settled. cosm status shows what is left to record."),
  }),
  operationCommand({
    usage: "land [branch]",
    group,
    summary: "Merge a branch into the trunk",
    flags: [
      { flags: "--stack", help: "land the branches below it first, in order" },
      NO_WAIT,
      MESSAGE,
      DRY_RUN,
      RELEASE,
      FORCE,
      ...LINEAGE,
    ],
    examples: ["cosm land", "cosm land --stack"],
    operation: async () => (await teamwork()).land,
    input: writeInputOf,
    render: (answer) =>
      landedLines(
        answer,
        `Landed ${answer.landed.join(", ")} as`,
        "Nothing to land: the trunk has had every revision of this branch. See cosm status and cosm log.",
      ),
  }),
  {
    usage: "merge-file <base> <ours> <theirs>",
    group,
    summary: "Merge three versions of a file by symbol, and print the result",
    flags: [
      { flags: "--path <path>", help: "the file's real name, which gives its language (default: the name of ours)" },
    ],
    examples: ["cosm merge-file base ours theirs --path prices.py > merged.py"],
    run: async ({ given, cwd }) => {
      const read = (name: string): Promise<Uint8Array> => readBytes(String(given[name]), cwd);
      const versions = { base: await read("base"), ours: await read("ours"), theirs: await read("theirs") };
      const { mergeFile } = await import("../../merge/merge-file.ts");
      const { bytes, conflicts } = await mergeFile({
        path: String(given.path ?? given.ours),
        ...versions,
        contracts: true,
      });
      const warnings = conflicts.map(({ symbol, reason }) => `Conflict${symbol ? ` in ${symbol}` : ""}: ${reason}`);
      return { text: () => bytes, warnings, status: conflicts.length > 0 ? 3 : 0 };
    },
  },
];
