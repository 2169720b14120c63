import { randomUUID } from "node:crypto";
import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { type Warning, warningSchema } from "../model/shapes.ts";
import {
  checkSchema,
  type Note,
  noteSchema,
  type Proposal,
  proposalChangesSchema,
  proposalDetailSchema,
  proposalSchema,
} from "../universe/proposals/answers.ts";
import { landingOf } from "../universe/proposals/landing.ts";
import { assertHead, assertLandable } from "../universe/proposals/refusals.ts";
import { sourcesOf } from "../workspace/sync.ts";
import { acting, callerOf, countInput, rooted, writeInput, writeOutput, written } from "./common.ts";
import { landThroughQueue, queuedOutput, waitInput } from "./landing.ts";
import { type Contexts, defineOperation } from "./operation.ts";
import { branchFor, catchUp, chosen, currentBranch, goToBranch } from "./proposal-branches.ts";

type Context = Contexts["universe"];

const nameInput = z.string().min(1);
const selecting = z.object({
  proposal: z
    .union([nameInput, countInput])
    .optional()
    .describe("Its number or its branch; by default this workspace's branch"),
});
const seen = z.string().min(4).optional().describe("The head that you read. Refused as stale if it is another by now");
const allowSecrets = z.boolean().optional();
const wording = z.object({
  title: z.string().optional(),
  body: z.string().optional(),
  target: nameInput.optional().describe("The branch that it goes onto"),
  draft: z.boolean().optional().describe("A draft cannot be landed as a proposal"),
  allowSecrets,
});

async function leftOut({ workspace }: Context, branch: string): Promise<Warning[]> {
  const isUnrecorded = await workspace?.locked(
    async (ledger) => ledger.facts.branch === branch && ledger.unrecorded().length > 0,
  );
  return isUnrecorded
    ? [{ code: "unrecorded", message: "Unrecorded work is not in the proposal. See cosm status" }]
    : [];
}

export const create = defineOperation({
  name: "proposal.create",
  description: "Propose a branch for review (a pull request). Without a title, the words come from its revisions.",
  needs: "universe",
  readOnly: false,
  input: wording.extend({
    branch: nameInput.optional().describe("This workspace's by default"),
    fill: z
      .enum(["list", "first", "all"])
      .optional()
      .describe("Take words that are not given from the intents: their first lines, the first one, or all in full"),
  }),
  output: proposalSchema.extend({ warnings: z.array(warningSchema) }),
  handler: async (input, context) => {
    const branch = await branchFor(context, input.branch ?? (await currentBranch(context)));
    const target = input.target && (await branchFor(context, input.target));
    const proposal = await context.universe.createProposal({ ...acting(context), ...input, branch, target });
    return { ...proposal, warnings: await leftOut(context, branch) };
  },
});

export const list = defineOperation({
  name: "proposal.list",
  description: "Proposals, newest first; by default the open ones.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    state: z.enum(["open", "landed", "closed", "ended", "all"]).default("open").describe("ended: landed or closed"),
    by: nameInput.optional().describe("The agent that opened it"),
    branch: nameInput.optional(),
    target: nameInput.optional(),
    draft: z.boolean().optional(),
    search: z.string().optional().describe("Words that the title or the body holds"),
    limit: countInput.default(30),
  }),
  output: z.object({ proposals: z.array(proposalSchema) }),
  handler: async ({ state, search, ...filter }, context) => {
    const { universe } = context;
    await catchUp(context, () => universe.proposals({ states: ["open"], limit: Number.MAX_SAFE_INTEGER }));
    const states = proposalSchema.shape.state.options.filter(
      (one) => one === state || state === "all" || (state === "ended" && one !== "open"),
    );
    return { proposals: await universe.proposals({ ...filter, states, words: search?.split(/\s+/) }) };
  },
});

export const view = defineOperation({
  name: "proposal.view",
  description:
    "A proposal with its revisions, comments and reviews, the symbols that it changes and their blast radius.",
  needs: "universe",
  readOnly: true,
  input: selecting.extend({ depth: countInput.optional().describe("Of the blast radius") }),
  output: proposalDetailSchema.extend(proposalChangesSchema.shape),
  handler: async ({ proposal, depth }, context) => {
    const detail = await context.universe.proposal({ proposal: await chosen(context, proposal) });
    const asked = { proposal: String(detail.number), withRadius: true, depth };
    return { ...detail, ...(await context.universe.proposalChanges(asked)) };
  },
});

export const diff = defineOperation({
  name: "proposal.diff",
  description: "What a proposal changes, symbol by symbol, with the lines.",
  needs: "universe",
  readOnly: true,
  input: selecting,
  output: proposalChangesSchema.pick({ changes: true }),
  handler: async ({ proposal }, context) =>
    context.universe.proposalChanges({ proposal: await chosen(context, proposal), withPatches: true }),
});

export const checks = defineOperation({
  name: "proposal.checks",
  description:
    "Whether a proposal would land now: the merge, contracts, leases, reviews and the last run of the gates.",
  needs: "universe",
  readOnly: true,
  input: selecting,
  output: z.object({ checks: z.array(checkSchema) }),
  handler: async ({ proposal }, context) => ({
    checks: await context.universe.proposalChecks({ proposal: await chosen(context, proposal), agent: context.agent }),
  }),
});

export const checkout = defineOperation({
  name: "proposal.checkout",
  description: "Put this workspace on a proposal's branch. Unrecorded work comes along.",
  needs: "workspace",
  readOnly: false,
  input: selecting.required().extend({
    detach: z.boolean().optional().describe("For a branch of git's that another worktree is on: go to its commit"),
  }),
  output: z.object({ branch: z.string(), revision: z.string() }),
  handler: async ({ proposal, detach }, context) => {
    const { branch } = await context.universe.proposal({ proposal: await chosen(context, proposal) });
    return goToBranch(context, branch, detach);
  },
});

const noteInput = selecting.extend({
  body: z.string().default(""),
  symbol: nameInput.optional().describe("The symbol or file that it is about; it follows renames and moves"),
  revision: seen,
  allowSecrets,
});
const noteOutput = z.object({ proposal: proposalSchema, note: noteSchema });

const noting =
  (kind: Note["kind"]) =>
  async (input: z.output<typeof noteInput>, context: Context): Promise<z.output<typeof noteOutput>> =>
    context.universe.addProposalNote({
      ...acting(context),
      ...input,
      kind,
      proposal: await chosen(context, input.proposal),
      symbol: input.symbol && rooted(context, input.symbol),
    });

const noteOperation = { needs: "universe", readOnly: false, output: noteOutput } as const;

export const comment = defineOperation({
  ...noteOperation,
  name: "proposal.comment",
  description: "Comment on a proposal, or on one symbol or file of it.",
  input: noteInput,
  handler: noting("comment"),
});

export const approve = defineOperation({
  ...noteOperation,
  name: "proposal.approve",
  description: "Approve a proposal as it is now. New work makes the approval stale. Its authors cannot approve it.",
  input: noteInput.omit({ symbol: true }),
  handler: noting("approval"),
});

export const requestChanges = defineOperation({
  ...noteOperation,
  name: "proposal.request-changes",
  description: "Ask for changes to a proposal. The request stands until you approve.",
  input: noteInput.omit({ symbol: true }),
  handler: noting("changes_requested"),
});

export const edit = defineOperation({
  name: "proposal.edit",
  description: "Change a proposal's title, body or target, or whether it is a draft.",
  needs: "universe",
  readOnly: false,
  input: selecting.extend(wording.shape),
  output: proposalSchema,
  handler: async (input, context) =>
    context.universe.amendProposal({
      ...acting(context),
      ...input,
      target: input.target && (await branchFor(context, input.target)),
      proposal: await chosen(context, input.proposal),
    }),
});

const becoming =
  (state: "open" | "closed") =>
  async ({ proposal }: z.output<typeof selecting>, context: Context): Promise<Proposal> =>
    context.universe.amendProposal({ ...acting(context), state, proposal: await chosen(context, proposal) });

const stateOperation = { needs: "universe", readOnly: false, input: selecting, output: proposalSchema } as const;

export const close = defineOperation({
  ...stateOperation,
  name: "proposal.close",
  description: "Close a proposal without landing it. Its branch stays.",
  handler: becoming("closed"),
});

export const reopen = defineOperation({
  ...stateOperation,
  name: "proposal.reopen",
  description: "Open a closed proposal again.",
  handler: becoming("open"),
});

async function notInGit({ universe }: Context, target: string): Promise<Warning[]> {
  if (!(await universe.gitBranches()).some(({ branch }) => branch === target)) return [];
  const message = `git's branch does not have the landing yet. On ${target}, run cosm sync and cosm git commit`;
  return [{ code: "pending", message }];
}

export const land = defineOperation({
  name: "proposal.land",
  description: "Merge a proposal into its target. Refused on a lease, a conflict or a broken contract, as land is.",
  needs: "universe",
  readOnly: false,
  input: writeInput.extend({ ...selecting.shape, revision: seen, wait: waitInput }),
  output: writeOutput.extend({ proposal: proposalSchema, queued: queuedOutput }),
  handler: async (input, context) => {
    const { universe, workspace } = context;
    const proposal = await universe.proposal({ proposal: await chosen(context, input.proposal) });
    const { number, title, target, changes_requested_by: objectors } = proposal;
    // A request that comes again under its key is answered by the write, which lands nothing for any other.
    const mayBeRepeat = proposal.state === "landed" && !workspace && !input.dryRun;
    if (!mayBeRepeat) assertLandable(proposal);
    assertHead(number, { hash: proposal.revision, gitHash: proposal.git_commit }, input.revision);
    const landing = landingOf(proposal, (await sourcesOf(universe, proposal.branch)).at(-1) ?? target);
    const request = { ...callerOf(context, { ...input, intent: input.intent ?? `${title} (#${number})` }), ...landing };
    const { branch } = proposal;
    const repeated = mayBeRepeat
      ? await universe.write({ ...request, requestId: randomUUID() }).catch(() => undefined)
      : undefined;
    if (!repeated?.changed) assertLandable(proposal);
    const ofQueue =
      landing.at || repeated ? undefined : await landThroughQueue(context, { ...request, branch }, input.wait);
    const receipt =
      repeated ??
      ofQueue ??
      (await (workspace && !landing.at
        ? workspace.write(request)
        : universe.write({ ...request, requestId: randomUUID() })));
    if (!receipt.changed && !ofQueue)
      throw new CosmError(
        "invalid",
        `${target} has all that proposal #${number} holds`,
        `Close it: cosm proposal close ${number}`,
      );
    await workspace?.current(async () => {});
    const objections = objectors.map((agent) => ({
      code: "changes_requested",
      message: `${agent} had asked for changes`,
    }));
    const warnings = [
      ...receipt.warnings,
      ...objections,
      ...(await leftOut(context, proposal.branch)),
      ...(input.dryRun || !receipt.changed ? [] : await notInGit(context, target)),
    ];
    const after = proposalSchema.parse(await universe.proposal({ proposal: String(number) }));
    return { ...written(context, input, { ...receipt, warnings }), proposal: after, queued: ofQueue?.queued };
  },
});

export const proposalOperations = {
  "proposal.create": create,
  "proposal.list": list,
  "proposal.view": view,
  "proposal.diff": diff,
  "proposal.checks": checks,
  "proposal.checkout": checkout,
  "proposal.comment": comment,
  "proposal.approve": approve,
  "proposal.request-changes": requestChanges,
  "proposal.edit": edit,
  "proposal.land": land,
  "proposal.close": close,
  "proposal.reopen": reopen,
};
