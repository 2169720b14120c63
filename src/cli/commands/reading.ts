import { PAGE_LENGTH } from "../../model/paging.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { patchLines } from "../render/changes.ts";
import { impactLines, inspectLines, outlineLines } from "../render/code.ts";
import { statusLines } from "../render/status.ts";
import { flagLines, stateText } from "../render/verification.ts";
import { colours } from "../terminal.ts";
import { DEPTH, REV } from "./flags.ts";
import { FROM, OFFSET } from "./paging.ts";

const reading = (): Promise<typeof import("../../operations/reading.ts")> => import("../../operations/reading.ts");
const group = "Read";

export const readingCommands: CommandSpec[] = [
  operationCommand({
    usage: "status",
    group,
    summary: "Show unrecorded changes, and who else is working on them",
    examples: ["cosm status"],
    operation: async () => (await import("../../operations/status.ts")).status,
    render: statusLines,
  }),
  operationCommand({
    usage: "outline <path>",
    group,
    summary: "List a file's symbols",
    flags: [REV],
    examples: ["cosm outline route/router.go"],
    operation: async () => (await reading()).outline,
    render: outlineLines,
    warnings: ({ path, errors }) => errors.slice(0, 5).map(({ line, message }) => `${path}:${line}: ${message}`),
  }),
  operationCommand({
    usage: "show <symbol>",
    group,
    summary: "Print a symbol's source",
    flags: [REV],
    examples: ["cosm show Router.Dispatch", "cosm show Router.Dispatch > new.go", "cosm show tax --rev HEAD~1"],
    operation: async () => (await reading()).show,
    render: ({ address, kind, start_line, end_line, version, source }) => [
      colours.dim(`${address} (${kind}, lines ${start_line}-${end_line}, version ${version})`),
      source,
    ],
    verbatim: ({ source }) => source,
  }),
  operationCommand({
    usage: "context <symbol>",
    group,
    summary: "Print what you need to read to change a symbol",
    flags: [{ flags: "--budget <tokens>", help: "the most tokens to print (default 8000)", type: "number" }],
    examples: ["cosm context Router.Dispatch --budget 1000"],
    operation: async () => (await reading()).context,
    render: ({ text }) => text,
  }),
  operationCommand({
    usage: "impact [targets...]",
    group,
    summary: "List what could break if symbols or files change, or from your changes",
    flags: [
      DEPTH,
      FROM,
      { flags: "--agent-changes <agent>", help: "instead of a symbol, all that this agent wrote" },
      { flags: "--model <name>", help: "instead of a symbol, all that this model wrote" },
      { flags: "-n, --limit <count>", help: "at most this many (default 100; with --json, all)", type: "number" },
      OFFSET,
    ],
    examples: [
      "cosm impact Router.Dispatch --depth 3",
      "cosm impact route/router.go",
      "cosm impact",
      "cosm impact --agent-changes alice",
    ],
    operation: async () => (await reading()).impact,
    input: ({ given, json }) => ({ ...given, limit: given.limit ?? (json ? undefined : PAGE_LENGTH) }),
    render: (answer, { agentChanges, model }) => impactLines(answer, (agentChanges ?? model) !== undefined),
  }),
  operationCommand({
    usage: "universe inspect",
    group,
    summary: "Sum up a symbol's leases, blast radius and token saving",
    flags: [
      { flags: "--symbol <symbol>", help: "the symbol", required: true },
      { flags: "--blast-radius", help: "include the blast radius (the default)" },
      DEPTH,
    ],
    examples: ["cosm universe inspect --symbol Router.Dispatch --blast-radius --depth 2"],
    operation: async () => (await reading()).inspect,
    render: (answer, { depth }) => inspectLines(answer, depth),
  }),
  operationCommand({
    usage: "diff [targets...]",
    group,
    summary: "Show changes by symbol, with their lines",
    flags: [
      { flags: "--rev <revision>", help: "what this revision did, instead of the unrecorded changes" },
      { flags: "--from <revision>", help: "compare from this revision" },
      { flags: "--to <revision>", help: "compare to this revision, instead of the files on disk" },
    ],
    examples: ["cosm diff", "cosm diff --rev HEAD", "cosm diff Router.Dispatch --from main"],
    operation: async () => (await reading()).diff,
    render: ({ changes, state, flags }) => [
      ...patchLines(changes),
      ...(state ? ["", stateText({ state }), ...flagLines(flags)] : []),
    ],
  }),
  operationCommand({
    usage: "graph export",
    group,
    summary: "Print every edge; with --json, every symbol too",
    flags: [REV],
    examples: ["cosm graph export --json > graph.json"],
    operation: async () => (await reading()).graphExport,
    render: ({ edges }) =>
      edges.map(({ from, kind, to, confidence, line }) => [from, kind, to, confidence, line].join("\t")),
  }),
];
