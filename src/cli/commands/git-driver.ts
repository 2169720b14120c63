import { type CommandSpec, operationCommand } from "../command.ts";

const group = "Beside git";

export const gitDriverCommands: CommandSpec[] = [
  operationCommand({
    usage: "git install-driver",
    group,
    summary: "Make git's merge, rebase and cherry-pick merge by symbol",
    flags: [{ flags: "--remove", help: "take the driver out again" }],
    examples: ["cosm git install-driver", "cosm git install-driver --remove"],
    operation: async () => (await import("../../operations/git-driver.ts")).install,
    render: ({ changed: [file] }, { remove }) => {
      if (file === undefined)
        return remove ? "The merge driver is not installed." : "The merge driver is installed already.";
      return remove ? `Removed the merge driver from ${file}` : `Installed the merge driver in ${file}`;
    },
  }),
  {
    usage: "git merge-driver <base> <ours> <theirs> <path> [labels...]",
    group,
    summary: "What git runs to merge one file; the result replaces ours",
    flags: [
      { flags: "--marker-size <length>", help: "of conflict markers (default 7)", type: "number" },
      { flags: "--bases", help: "the sides are two common ancestors" },
      { flags: "--git-process <id>", help: "the git whose -X ours or -X theirs to obey", type: "number" },
    ],
    examples: ["cosm git merge-driver --marker-size %L -- %O %A %B %P %S %X %Y"],
    run: async ({ given, cwd }) => {
      const [base, ours, theirs] = given.labels as string[];
      const path = String(given.path);
      const { runDriver } = await import("../../git/driver.ts");
      const { isClean, conflicts } = await runDriver(cwd, {
        files: { base: String(given.base), ours: String(given.ours), theirs: String(given.theirs) },
        path,
        labels: { base, ours, theirs },
        markerSize: Math.max(1, Math.trunc(Number(given.markerSize ?? 7))),
        isOfBases: given.bases === true,
        gitProcess: given.gitProcess as number | undefined,
      });
      // A conflict between bases is not the user's to settle.
      const warnings = (given.bases ? [] : conflicts).map(
        ({ symbol, reason }) => `Conflict in ${path}${symbol && `#${symbol}`}: ${reason}`,
      );
      return { text: () => "", warnings, status: isClean ? 0 : 3 };
    },
  },
];
