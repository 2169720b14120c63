import { resolve } from "node:path";
import type { CommandSpec } from "../command.ts";

const group = "Beside git";

export const GH: CommandSpec = {
  usage: "gh [args...]",
  group,
  summary: "Work on proposals with the commands of GitHub's gh",
  examples: ["cosm gh pr create --fill", "cosm gh pr view 3 --json state,reviewDecision", "cosm gh --help"],
  run: async (invocation) => (await import("../gh/index.ts")).runGh(invocation),
};

export const INSTALL_GH: CommandSpec = {
  usage: "install-gh <dir>",
  group,
  summary: "Put a script named gh, which runs cosm gh, in a folder",
  flags: [
    { flags: "--shadow", help: "even though GitHub's gh is on the PATH" },
    { flags: "--remove", help: "take the script out again" },
  ],
  examples: ["cosm install-gh ~/agent-bin"],
  run: async ({ given, cwd }) => {
    const { changed, warnings } = (await import("../gh/script.ts")).installScript(
      resolve(cwd, String(given.dir)),
      given,
    );
    const text = (): string =>
      changed.length > 0 ? `${given.remove ? "Removed" : "Wrote"} ${changed[0]}\n` : "Nothing changed.\n";
    return { value: { changed }, text, warnings };
  },
};
