import { plural } from "../../model/text.ts";
import type { Links } from "../../universe/links/index.ts";
import { type CommandHelp, type CommandSpec, operationCommand } from "../command.ts";

const links = async (): Promise<typeof import("../../operations/links.ts").linkOperations> =>
  (await import("../../operations/links.ts")).linkOperations;

const help: CommandHelp = {
  usage: "link [universe]",
  group: "With a server",
  summary: "Resolve imports and HTTP calls into another universe, or list the links",
  flags: [{ flags: "--remove", help: "end the link" }],
  examples: ["cosm link acme/api", "cosm link", "cosm link acme/api --remove"],
};

function linkLines({ universe, uses, used_by }: Links): string[] {
  const lines = [...uses.map((one) => `${universe} uses ${one}`), ...used_by.map((one) => `${one} uses ${universe}`)];
  return lines.length > 0 ? lines : [`${universe} has no links.`];
}

const add = operationCommand({
  ...help,
  operation: async () => (await links())["link.add"],
  render: ({ universe, users, used }, given) =>
    `Linked ${universe} to ${given.universe}: ${plural(used, "symbol")} there, used by ${plural(users, "symbol")} here.`,
  warnings: ({ users }) =>
    users > 0
      ? []
      : ["Nothing here resolves into it yet. A link is made in the universe that imports or calls the other."],
});
const remove = operationCommand({ ...help, operation: async () => (await links())["link.remove"], render: linkLines });
const list = operationCommand({ ...help, operation: async () => (await links())["link.list"], render: linkLines });

export const linkCommands: CommandSpec[] = [
  {
    ...help,
    run: (invocation) => {
      const { given } = invocation;
      return (given.remove ? remove : given.universe === undefined ? list : add).run(invocation);
    },
  },
];
