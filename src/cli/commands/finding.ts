import { numberText } from "../../model/text.ts";
import type { SearchAnswer } from "../../universe/search/requests.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { colours } from "../terminal.ts";

const finding = (): Promise<typeof import("../../operations/finding.ts")> => import("../../operations/finding.ts");
const group = "Explore";

function searchLines({ results, total, offset }: SearchAnswer): string[] {
  if (total === 0) return ["Nothing matches. Only source files are searched; try fewer or other words."];
  const next = offset + results.length;
  const position = results.length > 0 ? `${offset + 1}-${next} of ${numberText(total)}.` : `There are only ${total}.`;
  return [
    ...results.flatMap(({ address, line, text }) => [address, `  ${colours.dim(`${line}:`)} ${text}`]),
    ...(results.length < total
      ? [colours.dim(position + (next < total ? ` For more, add --offset ${next}` : ""))]
      : []),
  ];
}

export const findingCommands: CommandSpec[] = [
  operationCommand({
    usage: "search <query...>",
    group,
    summary: "Find symbols by name, or by words in their code",
    flags: [
      { flags: "--by <name|words|meaning>", help: "match only names, only words, or only embeddings" },
      { flags: "--kind <kind>", help: "only symbols of this kind; may be repeated", type: "list" },
      { flags: "--in <path>", help: "only in this file or folder; may be repeated", type: "list" },
      { flags: "-n, --limit <count>", help: "at most this many (default 20)", type: "number" },
      { flags: "--offset <count>", help: "skip this many", type: "number" },
    ],
    examples: ["cosm search dispach", "cosm search weekend price --in pricing", "cosm search site --kind struct"],
    operation: async () => (await finding()).search,
    input: ({ given: { query, kind, in: paths, ...rest } }) => ({
      ...rest,
      query: [query].flat().join(" "),
      kinds: kind,
      paths,
    }),
    render: searchLines,
  }),
  operationCommand({
    usage: "map [paths...]",
    group,
    summary: "Outline the repository within a budget of tokens",
    flags: [{ flags: "--budget <tokens>", help: "the most tokens to print (default 2000)", type: "number" }],
    examples: ["cosm map", "cosm map api web --budget 500"],
    operation: async () => (await finding()).map,
    render: ({ text }) => text,
  }),
];
