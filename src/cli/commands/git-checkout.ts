import { CosmError } from "../../model/errors.ts";
import { brief, plural } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { firstLine, writtenLines } from "../render/changes.ts";
import { shelvedLines } from "../render/status.ts";
import { colours } from "../terminal.ts";

const checkout = (): Promise<typeof import("../../operations/git-checkout.ts")> =>
  import("../../operations/git-checkout.ts");
const group = "Beside git";

export const gitCheckoutCommands: CommandSpec[] = [
  operationCommand({
    usage: "git commit",
    group,
    summary: "Turn the pending revisions into git commits, one each",
    flags: [
      { flags: "--per-run", help: "one commit for each run instead" },
      { flags: "--squash", help: "one commit for all instead" },
      { flags: "-m, --message <message>", help: "squash, with this message" },
      { flags: "--branch <branch>", help: "those of a branch that no worktree has checked out" },
      { flags: "--prompts", help: "put prompts in the messages, from which they cannot be erased" },
      { flags: "--dry-run", help: "list the commits, but make none" },
    ],
    examples: ["cosm git commit", "cosm git commit --per-run", 'cosm git commit -m "Round the tax down"'],
    operation: async () => (await checkout()).gitCommit,
    input: ({ given: { perRun, squash, ...rest } }) => {
      if (perRun && squash)
        throw new CosmError("usage", "Give one of --per-run and --squash", "See: cosm git commit --help");
      return { ...rest, per: perRun ? "run" : squash ? "all" : undefined };
    },
    render: ({ branch, commits }, { dryRun }) =>
      commits.length === 0
        ? "Nothing to commit: no revision is pending. Record changes first with cosm commit, or take them in with cosm sync."
        : [
            `${dryRun ? "Would make" : "Made"} ${plural(commits.length, "commit")} on ${colours.bold(branch)}`,
            ...commits.map(
              ({ commit, message }) => `  ${commit ? `${colours.yellow(brief(commit))}  ` : ""}${firstLine(message)}`,
            ),
          ],
  }),
  operationCommand({
    usage: "git shelf",
    group,
    summary: "List the revisions that git took off the disk",
    flags: [{ flags: "--drop <revisions...>", help: "take these off the shelf for good" }],
    examples: ["cosm git shelf", "cosm git shelf --drop 9f41c8a2"],
    operation: async () => (await checkout()).gitShelf,
    render: ({ shelved }) => (shelved.length === 0 ? "No revision is shelved." : shelvedLines(shelved)),
  }),
  operationCommand({
    usage: "git unshelve [revisions...]",
    group,
    summary: "Put shelved revisions back, by default this branch's",
    examples: ["cosm git unshelve", "cosm git unshelve 9f41c8a2"],
    operation: async () => (await checkout()).gitUnshelve,
    render: (output) => writtenLines(output, "Unshelved as", "Nothing to put back. See cosm git shelf."),
  }),
];
