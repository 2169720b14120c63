import { CosmError } from "../../model/errors.ts";
import { brief } from "../../model/text.ts";
import { type CommandSpec, type Flag, type Invocation, operationCommand } from "../command.ts";
import { readText } from "../read-input.ts";
import { patchLines } from "../render/changes.ts";
import { landedLines } from "../render/landing.ts";
import { checkLines, proposalLine, proposalLines, proposalListLines } from "../render/proposals.ts";
import { DEPTH, DRY_RUN, FORCE, LIMIT, LINEAGE, MESSAGE, RELEASE, writeInputOf } from "./flags.ts";
import { GH, INSTALL_GH } from "./gh.ts";
import { NO_WAIT } from "./verification.ts";

const proposals = (): Promise<typeof import("../../operations/proposals.ts")> =>
  import("../../operations/proposals.ts");
const group = "Work together";

const TEXT: Flag[] = [
  { flags: "-m, --message <text>", help: "what you have to say" },
  { flags: "-f, --file <file>", help: "the same from a file; - for standard input" },
  { flags: "--allow-secrets", help: "record what looks like a secret" },
];
const WORDING: Flag[] = [
  { flags: "-t, --title <title>", help: "one line" },
  ...TEXT,
  { flags: "--target <branch>", help: "the branch that it goes onto" },
  { flags: "--draft", help: "it is not ready to land" },
];
const SEEN: Flag = { flags: "--if-revision <hash>", help: "refuse unless this is still its head" };

async function inputWithText({ given, cwd }: Invocation): Promise<object> {
  const { message, file, ifRevision, ready, ...rest } = given;
  if (message !== undefined && file !== undefined)
    throw new CosmError("usage", "--message cannot go with --file", "Give the text in one way.");
  if (ready && rest.draft) throw new CosmError("usage", "--ready cannot go with --draft", "Give one of them.");
  return {
    ...rest,
    body: message ?? (await readText(file, cwd)),
    revision: ifRevision,
    ...(ready === true && { draft: false }),
  };
}

export const proposalCommands: CommandSpec[] = [
  operationCommand({
    usage: "proposal create [branch]",
    group,
    summary: "Propose a branch for review, as a pull request does",
    flags: WORDING,
    examples: ["cosm proposal create", 'cosm proposal create alice -t "Round the tax down" -m "The invoice does."'],
    operation: async () => (await proposals()).create,
    input: inputWithText,
    render: (proposal) => proposalLine("Opened", proposal),
  }),
  operationCommand({
    usage: "proposal list",
    group,
    summary: "List proposals",
    flags: [
      { flags: "--state <state>", help: "open (default), landed, closed, ended or all" },
      { flags: "--by <agent>", help: "only this agent's" },
      { flags: "--branch <branch>", help: "only those from this branch" },
      { flags: "--target <branch>", help: "only those onto this branch" },
      { flags: "--search <words>", help: "only those whose title or body holds these words" },
      LIMIT,
    ],
    examples: ["cosm proposal list", "cosm proposal list --state all --by alice"],
    operation: async () => (await proposals()).list,
    render: (answer) => proposalListLines(answer.proposals),
  }),
  operationCommand({
    usage: "proposal view [proposal]",
    group,
    summary: "Show a proposal, its changes by symbol and their blast radius",
    flags: [DEPTH],
    examples: ["cosm proposal view 3", "cosm proposal view alice"],
    operation: async () => (await proposals()).view,
    render: proposalLines,
  }),
  operationCommand({
    usage: "proposal diff [proposal]",
    group,
    summary: "Show a proposal's lines, symbol by symbol",
    examples: ["cosm proposal diff 3"],
    operation: async () => (await proposals()).diff,
    render: ({ changes }) => (changes.length > 0 ? patchLines(changes) : "No changes."),
  }),
  operationCommand({
    usage: "proposal checks [proposal]",
    group,
    summary: "Say whether a proposal would land now",
    examples: ["cosm proposal checks 3"],
    operation: async () => (await proposals()).checks,
    render: ({ checks }) => checkLines(checks),
    status: ({ checks }) => (checks.some(({ state }) => state === "failed") ? 1 : 0),
  }),
  operationCommand({
    usage: "proposal checkout <proposal>",
    group,
    summary: "Put this workspace on a proposal's branch",
    flags: [{ flags: "--detach", help: "in git, go to its commit and not its branch" }],
    examples: ["cosm proposal checkout 3"],
    operation: async () => (await proposals()).checkout,
    render: ({ branch, revision }) => `On ${branch} at ${brief(revision)}`,
  }),
  operationCommand({
    usage: "proposal comment [proposal]",
    group,
    summary: "Comment on a proposal, or on a symbol of it",
    flags: [...TEXT, { flags: "--symbol <symbol>", help: "the symbol or file that it is about" }, SEEN],
    examples: ['cosm proposal comment 3 --symbol tax -m "Does this round as the invoice does?"'],
    operation: async () => (await proposals()).comment,
    input: inputWithText,
    render: ({ proposal, note }) =>
      proposalLine(note.address ? `Commented on ${note.address} in` : "Commented on", proposal),
  }),
  operationCommand({
    usage: "proposal approve [proposal]",
    group,
    summary: "Approve a proposal as it is now",
    flags: [...TEXT, SEEN],
    examples: ["cosm proposal approve 3 --agent bob"],
    operation: async () => (await proposals()).approve,
    input: inputWithText,
    render: ({ proposal }) => `${proposalLine("Approved", proposal)} at ${brief(proposal.revision)}`,
  }),
  operationCommand({
    usage: "proposal request-changes [proposal]",
    group,
    summary: "Ask for changes to a proposal",
    flags: [...TEXT, SEEN],
    examples: ['cosm proposal request-changes 3 -m "It needs a test"'],
    operation: async () => (await proposals()).requestChanges,
    input: inputWithText,
    render: ({ proposal }) => proposalLine("Requested changes to", proposal),
  }),
  operationCommand({
    usage: "proposal edit [proposal]",
    group,
    summary: "Change a proposal's words or target, or mark it ready",
    flags: [...WORDING, { flags: "--ready", help: "it is a draft no longer" }],
    examples: ["cosm proposal edit 3 --ready"],
    operation: async () => (await proposals()).edit,
    input: inputWithText,
    render: (proposal) => proposalLine("Edited", proposal),
  }),
  operationCommand({
    usage: "proposal land [proposal]",
    group,
    summary: "Merge a proposal into its target",
    flags: [MESSAGE, SEEN, NO_WAIT, DRY_RUN, RELEASE, FORCE, ...LINEAGE],
    examples: ["cosm proposal land 3"],
    operation: async () => (await proposals()).land,
    input: (invocation) => ({ ...writeInputOf(invocation), revision: invocation.given.ifRevision }),
    render: (answer) => landedLines(answer, `Landed #${answer.proposal.number} on ${answer.proposal.target} as`),
  }),
  operationCommand({
    usage: "proposal close [proposal]",
    group,
    summary: "Close a proposal without landing it",
    examples: ["cosm proposal close 3"],
    operation: async () => (await proposals()).close,
    render: (proposal) => proposalLine("Closed", proposal),
  }),
  operationCommand({
    usage: "proposal reopen [proposal]",
    group,
    summary: "Open a closed proposal again",
    examples: ["cosm proposal reopen 3"],
    operation: async () => (await proposals()).reopen,
    render: (proposal) => proposalLine("Reopened", proposal),
  }),
  GH,
  INSTALL_GH,
];
