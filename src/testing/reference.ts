import type { Flag } from "../cli/command.ts";
import { ALLOW, LINEAGE } from "../cli/commands/flags.ts";
import { listedCommands } from "../cli/program.ts";
import { groupBy } from "../model/collections.ts";

const SHARED: [string, Flag[]][] = [
  ["[override flags](#override-flags)", ALLOW],
  ["[lineage flags](#lineage-flags)", LINEAGE],
];

function flagTable(flags: Flag[]) {
  const rows = flags.map(
    ({ flags: name, help, required, env }) =>
      `| \`${name}\` | ${help}${required ? " (required)" : ""}${env ? `, or \`${env}\`` : ""} |`,
  );
  return rows.length > 0 ? [["| Flag | Meaning |", "|---|---|", ...rows].join("\n")] : [];
}

/** The part of docs/cli.md that comes from the table of commands. `npx vitest run src/cli -u` writes it. */
export function commandReference() {
  const sections = [...groupBy(listedCommands, ({ group }) => group)].flatMap(([group, specs]) => [
    `## ${group}`,
    ...specs.flatMap(({ usage, summary, flags = [], examples, aliases }) => {
      const also = aliases ? ` Also ${aliases.map((alias) => `\`${alias}\``).join(", ")}.` : "";
      const shared = SHARED.filter(([, set]) => set.every((flag) => flags.includes(flag))).map(([link]) => link);
      return [
        `### \`cosm ${usage}\``,
        `${summary}.${also}${shared.length > 0 ? ` Takes the ${shared.join(" and ")}.` : ""}`,
        ...flagTable(flags.filter((flag) => !flag.group)),
        ["```sh", ...examples, "```"].join("\n"),
      ];
    }),
  ]);
  return `${[...sections, "## Override flags", ...flagTable(ALLOW), "## Lineage flags", ...flagTable(LINEAGE)].join("\n\n")}\n`;
}
