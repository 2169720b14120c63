import type { CommandSpec } from "../command.ts";

export const mcpCommands: CommandSpec[] = [
  {
    usage: "mcp",
    group: "Agents and editors",
    summary: "Serve the tools to an agent, on standard input and output",
    examples: ["cosm mcp", "cosm mcp -C ~/shop --agent reviewer"],
    run: async ({ cwd, agent, isNamed }) =>
      (await import("../mcp-stdio.ts")).serveStdio(cwd, isNamed ? agent : undefined),
  },
];
