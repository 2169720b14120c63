import { CosmError } from "../../model/errors.ts";
import type { CommandSpec } from "../command.ts";

const group = "Agents and editors";

export const shellCommands: CommandSpec[] = [
  {
    usage: "watch",
    group,
    summary: "Keep the files and the graph current; with --json, one line for each event",
    flags: [
      { flags: "--record", help: "record each save as a revision" },
      { flags: "-m, --message <intent>", help: "of those revisions (default: what was saved)" },
      { flags: "--settle <seconds>", help: "how long the files must be still first (default 2)", type: "number" },
    ],
    examples: ["cosm watch", 'cosm watch --record -m "Weekend prices"'],
    run: async (invocation) => {
      await (await import("../watch.ts")).watch(invocation);
      return { text: () => "" };
    },
  },
  {
    usage: "completion <bash|zsh|fish>",
    group,
    summary: "Print the script that completes commands, flags and symbols",
    examples: [
      "source <(cosm completion bash)",
      "source <(cosm completion zsh)",
      "cosm completion fish > ~/.config/fish/completions/cosm.fish",
    ],
    run: async ({ given }) => {
      const shell = String(given["bash|zsh|fish"]);
      const script = (await import("../completion/scripts.ts")).SCRIPTS.get(shell.toLowerCase());
      if (!script) throw new CosmError("usage", `There is no completion for ${shell}`, "Name bash, zsh or fish.");
      return { value: { script }, text: () => script };
    },
  },
  {
    usage: "complete [words...]",
    group,
    summary: "What those scripts run: the candidates for the last word",
    examples: ["cosm complete -- show Router.D"],
    run: async (invocation) => {
      const { completions } = await import("../completion/index.ts");
      const value = await completions(invocation.given.words as string[], invocation);
      const lines = [
        value.files ? "files" : "words",
        ...value.candidates.map(({ text, about }) => `${text}\t${about}`),
      ];
      return { value, text: () => `${lines.join("\n")}\n` };
    },
  },
];
