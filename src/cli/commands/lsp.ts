import type { CommandSpec } from "../command.ts";
import { stopSignal } from "../stop-signal.ts";

export const lspCommands: CommandSpec[] = [
  {
    usage: "lsp",
    group: "Agents and editors",
    summary: "Run a language server, for editors",
    flags: [
      { flags: "--stdio", help: "talk on standard input and output, as it does anyway" },
      { flags: "--clientProcessId <id>", help: "stop when this process has ended", type: "number" },
    ],
    examples: ["cosm lsp", "cosm lsp --agent dana"],
    run: async ({ given, agent, cwd }) => {
      const { serve } = await import("../../lsp/server.ts");
      const wasShutDown = await serve({
        input: process.stdin,
        output: process.stdout,
        agent,
        cwd,
        clientProcessId: given.clientProcessId as number | undefined,
        signal: stopSignal(),
      });
      process.stdin.destroy();
      return { text: () => "", status: wasShutDown ? 0 : 1 };
    },
  },
];
