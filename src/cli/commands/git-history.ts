import { plural, someOf } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";

const history = (): Promise<typeof import("../../operations/git-history.ts")> =>
  import("../../operations/git-history.ts");
const group = "Beside git";

export const gitHistoryCommands: CommandSpec[] = [
  operationCommand({
    usage: "git import <repo>",
    group,
    summary: "Bring in a git repository's history, branches and tags",
    flags: [{ flags: "--ref <ref>", help: "take only this branch, tag or commit" }],
    examples: ["cosm git import .", "cosm git import ../shop.git --ref v2.0"],
    operation: async () => (await history()).gitImport,
    render: ({ revisions, branches, tags }) =>
      revisions + branches.length + tags === 0
        ? "Nothing new to import"
        : [
            `Imported ${plural(revisions, "revision")} and ${plural(tags, "tag")}`,
            ...(branches.length > 0 ? [`Updated ${someOf(branches)}`] : []),
          ],
  }),
  operationCommand({
    usage: "git export <repo>",
    group,
    summary: "Write the trunk, the other branches and the tags to a git repository",
    flags: [
      { flags: "--branch <branch>", help: "write only this branch" },
      { flags: "--as <name>", help: "its name in git, or the trunk's (default: main)" },
      { flags: "--prompts", help: "put prompts in the messages, from which they cannot be erased" },
    ],
    examples: ["cosm git export ../shop.git", "cosm git export . --branch main --as agents"],
    operation: async () => (await history()).gitExport,
    render: ({ revisions, refs }) =>
      refs.length === 0
        ? "Nothing new to export"
        : `Exported ${plural(revisions, "revision")}, and updated ${someOf(refs.map((ref) => ref.replace(/^refs\/\w+\//, "")))}`,
  }),
];
