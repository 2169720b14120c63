import type { CommandSpec } from "../command.ts";

export const serveCommands: CommandSpec[] = [
  {
    usage: "serve",
    group: "With a server",
    summary: "Show this universe's dashboard in a browser, until stopped",
    flags: [
      { flags: "--port <n>", help: "by default any that is free", type: "number" },
      { flags: "--open", help: "open it in your browser" },
    ],
    examples: ["cosm serve --open"],
    run: async (invocation) => (await import("../serve-dashboard.ts")).serveDashboard(invocation),
  },
];
