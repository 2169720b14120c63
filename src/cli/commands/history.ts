import { plural } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { firstLine, writtenLines } from "../render/changes.ts";
import { blameLines, costLines, logLines, timeText, whyLines } from "../render/history.ts";
import { colours, columns } from "../terminal.ts";
import { DRY_RUN, FILTERS, FORCE, LIMIT, LINEAGE, MESSAGE, REV, writeInputOf } from "./flags.ts";

const history = (): Promise<typeof import("../../operations/history.ts")> => import("../../operations/history.ts");
const group = "History";

export const historyCommands: CommandSpec[] = [
  operationCommand({
    usage: "log [target]",
    group,
    summary: "List revisions: all, or a symbol's or file's",
    flags: [LIMIT, REV, ...FILTERS],
    examples: ["cosm log -n 10", "cosm log Router.Dispatch", "cosm log --by alice --min-cost 0.5"],
    operation: async () => (await history()).log,
    render: ({ revisions }) => logLines(revisions),
  }),
  operationCommand({
    usage: "blame <target>",
    group,
    summary: "Show who wrote each line of a symbol, or each symbol of a file",
    examples: ["cosm blame Router.Dispatch", "cosm blame route/router.go"],
    operation: async () => (await history()).blame,
    render: ({ entries }) => blameLines(entries),
  }),
  operationCommand({
    usage: "why <symbol>",
    group,
    summary: "Tell who changed a symbol or a line, what for, and at what cost",
    examples: ["cosm why Router.Dispatch", "cosm why route/router.go:42"],
    operation: async () => (await history()).why,
    render: whyLines,
  }),
  operationCommand({
    usage: "cost",
    group,
    summary: "Sum the recorded tokens and dollars by agent and model",
    flags: [{ flags: "--days <count>", help: "only the last so many days in UTC, today included", type: "number" }],
    examples: ["cosm cost --days 7"],
    operation: async () => (await import("../../operations/overview.ts")).cost,
    render: costLines,
  }),
  operationCommand({
    usage: "undo [revision]",
    group,
    summary: "Invert a revision, by default your newest, and keep later work",
    flags: [
      { flags: "--by <agent>", help: "all that this agent did" },
      { flags: "--run <id>", help: "all that this run did" },
      MESSAGE,
      DRY_RUN,
      FORCE,
      ...LINEAGE,
    ],
    examples: ["cosm undo", "cosm undo 9f41c8a2", "cosm undo --by bob --dry-run"],
    operation: async () => (await history()).undo,
    input: writeInputOf,
    render: (answer) => writtenLines(answer, "Undone in"),
  }),
  operationCommand({
    usage: "op log",
    group,
    summary: "List the operations that changed the universe",
    flags: [LIMIT],
    examples: ["cosm op log -n 10"],
    operation: async () => (await history()).operationLog,
    render: ({ operations }) =>
      columns(
        operations.map((one) => [
          colours.yellow(String(one.id)),
          colours.dim(timeText(one.time)),
          colours.bold(one.agent_id),
          colours.cyan(one.operation),
          firstLine(one.description),
        ]),
      ),
  }),
  operationCommand({
    usage: "op undo [id]",
    group,
    summary: "Undo an operation, by default your newest",
    flags: [DRY_RUN, FORCE],
    examples: ["cosm op undo 42"],
    operation: async () => (await history()).undoOperation,
    input: ({ given }) => ({ ...given, id: given.id === undefined ? undefined : Number(given.id) }),
    render: ({ undone, ...answer }) => [
      `${answer.dry_run ? "Would undo" : "Undid"} operation ${undone?.id} by ${undone?.agent_id}: ${firstLine(undone?.description ?? "")}`,
      ...(answer.changes.length > 0 ? writtenLines(answer) : []),
    ],
  }),
  operationCommand({
    usage: "prompt erase [revisions...]",
    group,
    summary: "Delete revisions' prompts for good",
    flags: [...FILTERS, { flags: "--all", help: "every prompt in the universe" }],
    examples: ["cosm prompt erase 9f41c8a2", "cosm prompt erase --run run-17"],
    operation: async () => (await history()).erasePrompts,
    render: ({ erased }) => `Erased ${plural(erased.length, "prompt")}. Backups made before now still hold them.`,
  }),
];
