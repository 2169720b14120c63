import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { gateFlagSchema, gateResultSchema } from "../model/gates.ts";
import { warningSchema } from "../model/shapes.ts";
import { brief, shellWord } from "../model/text.ts";
import { approvalSchema, evidenceSchema, queueEntrySchema, queueSchema } from "../universe/verification/answers.ts";
import type { Inspection } from "../verify/inspection.ts";
import { countInput, queryOf, revisionInput } from "./common.ts";
import { type Contexts, defineOperation } from "./operation.ts";

const gatesOutput = z.array(gateResultSchema.pick({ name: true, command: true, folder: true }));
const problemOutput = z.string().optional().describe("What is wrong with the config file, which then gives no gates");

async function inspectAt(context: Contexts["universe"], rev: string | undefined): Promise<Inspection> {
  const { inspect } = await import("../verify/inspection.ts");
  return inspect(context.universe, await queryOf(context, rev, "all"));
}

const NOT_STORED = {
  code: "not_stored",
  message: "This is not stored as evidence: only a verifier's token gives that",
};

export const verify = defineOperation({
  name: "verify",
  description:
    "Run the project's gates (types, lint, tests, build) in a sandbox, on the files as they are on disk or on a revision. Fails as unverified unless all pass.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    rev: revisionInput.optional(),
    fresh: z.boolean().optional().describe("Run them even if they have passed on these very files"),
  }),
  output: evidenceSchema.extend({
    state: z.literal("verified"),
    revision: z.string(),
    unrecorded: z.boolean().describe("The files differ from that revision"),
    reused: z.boolean().describe("The gates had passed on these files before, and were not run again"),
    stored: z.boolean().describe("False on a server, for a token that is not a verifier's"),
    warnings: z.array(warningSchema),
  }),
  handler: async ({ rev, fresh }, context) => {
    const { verifyInspected } = await import("../verify/verify.ts");
    const inspection = await inspectAt(context, rev);
    const verifier = { ...context, dependenciesFrom: context.workspace.location.root };
    const result = await verifyInspected(verifier, inspection, { fresh });
    if (result.state !== "verified") throw (await import("../verify/failure.ts")).failureOf(result);
    const subject = { revision: inspection.basis.revision, unrecorded: Boolean(inspection.query.at?.files?.length) };
    return { ...result, ...subject, state: result.state, warnings: result.stored ? [] : [NOT_STORED] };
  },
});

export const gatesList = defineOperation({
  name: "gates.list",
  description: "The trunk's gates, which verify runs, and the ones that this workspace or a revision defines instead.",
  needs: "workspace",
  readOnly: true,
  input: z.object({ rev: revisionInput.optional() }),
  output: z.object({
    gates: gatesOutput,
    definitions: z.string().describe("Their hash"),
    problem: problemOutput,
    proposed: z
      .object({ gates: gatesOutput, definitions: z.string(), problem: problemOutput })
      .optional()
      .describe("Where its own differ"),
    approved_by: z.string().optional().describe("Who has approved its own, which then run instead"),
    flags: z.array(gateFlagSchema),
  }),
  handler: async ({ rev }, context) => {
    const { ofTrunk, own, approval, flags } = await inspectAt(context, rev);
    const proposed = own.definitions === ofTrunk.definitions ? undefined : own;
    return { ...ofTrunk, proposed, approved_by: approval?.agent_id, flags };
  },
});

export const gatesApprove = defineOperation({
  name: "gates.approve",
  description: "For a person, never an agent or the change's author: approve the gates that a revision defines.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    rev: revisionInput,
    definitions: z.string().min(4).optional().describe("The hash that you read. Refused as stale if it is another"),
  }),
  output: approvalSchema.extend({ gates: gatesOutput }),
  handler: async ({ rev, definitions: seen = "" }, context) => {
    const { basis, ofTrunk, own, unreviewed } = await inspectAt(context, rev);
    const { definitions, gates } = own;
    const read = `Read them: cosm gates list --rev ${shellWord(rev)}`;
    if (!definitions.startsWith(seen))
      throw new CosmError("stale", `The gates of ${rev} are ${brief(definitions)}, not ${brief(seen)}`, read);
    const revision = definitions === ofTrunk.definitions ? unreviewed : basis.revision;
    if (!revision) throw new CosmError("invalid", `${rev} has no change to the gates that needs approval`, read);
    const asked = { agent: context.agent, definitions, replaces: ofTrunk.definitions, revision };
    return { ...(await context.universe.approveGates(asked)), gates };
  },
});

export const queueList = defineOperation({
  name: "queue.list",
  description: "The changes that wait to land on a trunk that takes only verified ones, and how the last ones ended.",
  needs: "universe",
  readOnly: true,
  input: z.object({ ended: z.number().int().min(0).max(1000).default(10) }),
  output: queueSchema,
  handler: async (input, { universe }) => queueSchema.parse(await universe.landingQueue(input)),
});

export const queueCancel = defineOperation({
  name: "queue.cancel",
  description: "Take a change out of the landing queue. Its branch stays as it is.",
  needs: "universe",
  readOnly: false,
  input: z.object({
    entry: z
      .union([z.string().min(1), countInput])
      .optional()
      .describe("Its branch or its ticket; by default this workspace's branch"),
  }),
  output: queueEntrySchema,
  handler: async (input, { universe, workspace, agent }) => {
    const wanted = String(input.entry ?? (await workspace?.branch()) ?? "");
    const { entries } = await universe.landingQueue({});
    const found =
      entries.find(({ branch }) => branch === wanted) ?? entries.find(({ ticket }) => `${ticket}` === wanted);
    if (found) return universe.cancelLanding({ agent, ticket: found.ticket });
    throw new CosmError("not_found", `${wanted || "That"} is not waiting in the queue`, "See what is: cosm queue list");
  },
});

export const queueRun = defineOperation({
  name: "queue.run",
  description: "Test the waiting changes as they would land, and land those that pass. Lists what it settled.",
  needs: "workspace",
  readOnly: false,
  input: z.object({ watch: z.boolean().optional().describe("Go on until stopped") }),
  output: queueSchema,
  handler: async ({ watch }, context) => {
    const { universe, workspace, signal = new AbortController().signal } = context;
    const runner = { ...context, signal, dependenciesFrom: workspace.location.root };
    const { entries: before } = await universe.landingQueue({ ended: 1 });
    const first = before.find(({ state }) => state === "waiting")?.ticket ?? (before.at(-1)?.ticket ?? 0) + 1;
    if (watch) await (await import("../verify/queue/waiting.ts")).watchQueue(runner);
    else await (await import("../verify/queue/runner.ts")).withClaim(runner, (run) => run());
    const queue = queueSchema.parse(await universe.landingQueue({ ended: 100 }));
    return { ...queue, entries: queue.entries.filter(({ ticket, state }) => ticket >= first || state === "waiting") };
  },
});

export const verificationOperations = {
  verify,
  "gates.list": gatesList,
  "gates.approve": gatesApprove,
  "queue.list": queueList,
  "queue.cancel": queueCancel,
  "queue.run": queueRun,
};
