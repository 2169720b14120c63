import { plural } from "../../model/text.ts";
import { type CommandSpec, type Flag, operationCommand } from "../command.ts";
import { affectedTestsLines, analysisLines, planLines, scanLines, scriptLines } from "../render/reports.ts";
import { calleesLines, callersLines, pathLines } from "../render/uses.ts";
import { DEPTH } from "./flags.ts";
import { FROM, PAGING } from "./paging.ts";

const operations = async (): Promise<typeof import("../../operations/exploring.ts").exploringOperations> =>
  (await import("../../operations/exploring.ts")).exploringOperations;
const group = "Explore";
const ALL: Flag = { flags: "--all", help: "with the uses as a type or a base too" };

export const exploringCommands: CommandSpec[] = [
  operationCommand({
    usage: "callers <symbol>",
    group,
    summary: "List what calls a symbol, with the lines",
    flags: [ALL, ...PAGING],
    examples: ["cosm callers Router.Dispatch"],
    operation: async () => (await operations()).callers,
    render: callersLines,
  }),
  operationCommand({
    usage: "callees <symbol>",
    group,
    summary: "List what a symbol calls, with the lines",
    flags: [ALL, ...PAGING],
    examples: ["cosm callees Gateway.HandleRequest"],
    operation: async () => (await operations()).callees,
    render: calleesLines,
  }),
  operationCommand({
    usage: "path <from> <to>",
    group,
    summary: "Show a shortest chain of uses from one symbol or file to another",
    flags: PAGING,
    examples: ["cosm path main Router.Dispatch"],
    operation: async () => (await operations()).path,
    render: pathLines,
  }),
  operationCommand({
    usage: "affected-tests [targets...]",
    group,
    summary: "List the tests that reach your changes, and commands that run them",
    flags: [
      FROM,
      { flags: "--unresolved", help: "follow the uses that could not be resolved too, by name" },
      { flags: "--commands", help: "print only the commands" },
      ...PAGING,
    ],
    examples: ["cosm affected-tests", "cosm affected-tests Router.Dispatch", "cosm affected-tests --commands | sh -e"],
    operation: async () => (await operations())["affected-tests"],
    render: (answer, { commands }) => (commands ? scriptLines(answer) : affectedTestsLines(answer)),
    warnings: ({ no_command }) => no_command.map((path) => `No command is known that runs ${path}`),
  }),
  operationCommand({
    usage: "analyze <path>",
    group,
    summary: "Sum up a file: its symbols, what it uses, its users and its tests",
    flags: PAGING,
    examples: ["cosm analyze route/router.go"],
    operation: async () => (await operations()).analyze,
    render: analysisLines,
  }),
  operationCommand({
    usage: "plan [targets...]",
    group,
    summary: "Order the work that a change calls for, dependencies first",
    flags: [{ flags: "--task <words>", help: "start from the symbols that match these words" }, DEPTH, FROM, ...PAGING],
    examples: ["cosm plan Router.Dispatch", 'cosm plan "change the weekend rate"'],
    operation: async () => (await operations()).plan,
    render: planLines,
  }),
  operationCommand({
    usage: "visualize [target]",
    group,
    summary: "Draw a symbol, file, folder or everything as Mermaid, DOT or HTML",
    flags: [
      { flags: "--format <format>", help: "mermaid (the default), dot or html" },
      { flags: "--by <grain>", help: "what a node stands for: symbol, file, module or folder" },
      { flags: "--depth <steps>", help: "how many steps around it (default 2 for a function, else 1)", type: "number" },
      {
        flags: "-n, --limit <count>",
        help: "the most nodes (default 100, 300 for dot, 3000 for html)",
        type: "number",
      },
      { flags: "--tests", help: "draw test files too" },
    ],
    examples: [
      "cosm visualize Router.Dispatch",
      "cosm visualize --format html > /tmp/graph.html",
      "cosm visualize booking/ --format dot | dot -Tsvg > /tmp/booking.svg",
    ],
    operation: async () => (await operations()).visualize,
    render: ({ text }) => text,
    verbatim: ({ text }) => text,
    warnings: ({ left_out: { nodes, edges } }) =>
      nodes + edges > 0
        ? [`Left out ${plural(nodes, "node")} and ${plural(edges, "edge")}. Raise --limit, or try --by folder.`]
        : [],
  }),
  operationCommand({
    usage: "scan",
    group,
    summary: "Say what is indexed, and what is skipped and why",
    flags: [{ flags: "--force", help: "rebuild the index from the files" }, ...PAGING],
    examples: ["cosm scan", "cosm scan --force"],
    operation: async () => (await operations()).scan,
    render: scanLines,
  }),
];
