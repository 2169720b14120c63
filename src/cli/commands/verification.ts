import { CosmError } from "../../model/errors.ts";
import { brief } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { gateLines, queueLines, verifiedLines } from "../render/verification.ts";
import { stopSignal } from "../stop-signal.ts";
import { REV } from "./flags.ts";

type Operations = typeof import("../../operations/verification.ts");
const verification = (): Promise<Operations> => import("../../operations/verification.ts");
const group = "Verify";

export const NO_WAIT = {
  flags: "--no-wait",
  help: "only join the queue, where the trunk takes verified changes alone",
};

/** So that the sandbox is cleared away, and a runner gives its claim up. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  const reason = new CosmError("unverified", "Stopped before the gates had finished", "Run the command again.");
  stopSignal().addEventListener("abort", () => controller.abort(reason));
  return controller.signal;
}

export const verificationCommands: CommandSpec[] = [
  operationCommand({
    usage: "verify",
    group,
    summary: "Run the project's gates on this workspace, in a sandbox",
    flags: [REV, { flags: "--fresh", help: "run them even if they have passed on these very files" }],
    examples: ["cosm verify", "cosm verify --rev main --fresh"],
    operation: async () => (await verification()).verify,
    signal: interruption,
    render: verifiedLines,
  }),
  operationCommand({
    usage: "gates list",
    isDefault: true,
    group,
    summary: "Show which gates would run, and any change to them",
    flags: [REV],
    examples: ["cosm gates", "cosm gates list --rev alice"],
    operation: async () => (await verification()).gatesList,
    render: gateLines,
  }),
  operationCommand({
    usage: "gates approve <rev>",
    group,
    summary: "As a person, approve the gates that a branch or revision defines",
    flags: [{ flags: "--if-definitions <hash>", help: "only if they are the ones that you read" }],
    examples: ["cosm gates approve alice --if-definitions 5be1c07a"],
    operation: async () => (await verification()).gatesApprove,
    input: ({ given }) => ({ rev: given.rev, definitions: given.ifDefinitions }),
    render: ({ definitions, gates }) => [
      `Approved the gates ${brief(definitions)}:`,
      ...gates.map(({ name, command }) => `  ${name}: ${command}`),
    ],
  }),
  operationCommand({
    usage: "queue list",
    isDefault: true,
    group,
    summary: "List the changes that wait to land, and the last that ended",
    flags: [{ flags: "--ended <count>", help: "how many of those that have ended (default: 10)", type: "number" }],
    examples: ["cosm queue"],
    operation: async () => (await verification()).queueList,
    render: queueLines,
  }),
  operationCommand({
    usage: "queue cancel [entry]",
    group,
    summary: "Take a branch or ticket out of the queue",
    examples: ["cosm queue cancel", "cosm queue cancel 12"],
    operation: async () => (await verification()).queueCancel,
    render: ({ branch, state }) => `${branch} is out of the queue (${state})`,
  }),
  operationCommand({
    usage: "queue run",
    group,
    summary: "Test the waiting changes, and land those that pass",
    flags: [{ flags: "--watch", help: "go on until stopped, as a verifier" }],
    examples: ["cosm queue run", "cosm queue run --watch"],
    operation: async () => (await verification()).queueRun,
    signal: interruption,
    render: queueLines,
  }),
];
