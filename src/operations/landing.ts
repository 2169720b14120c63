// Landing on a trunk that takes only verified changes.
import { randomUUID } from "node:crypto";
import * as z from "zod";
import type { Receipt } from "../universe/requests.ts";
import { type QueueEntry, queueEntrySchema } from "../universe/verification/answers.ts";
import type { Landing } from "../universe/verification/index.ts";
import type { Contexts } from "./operation.ts";

export const waitInput = z
  .boolean()
  .optional()
  .describe("False only joins the queue, where the trunk takes verified changes alone");
export const queuedOutput = queueEntrySchema.optional().describe("Its entry, if it went through the landing queue");

export type Landed = Receipt & { queued?: QueueEntry };

/** Undefined where the landing needs no queue. Without a workspace this may be a server, which never runs gates. */
export async function landThroughQueue(
  { universe, workspace, onActivity, signal }: Contexts["universe"],
  landing: Omit<Landing, "requestId">,
  wait = true,
): Promise<Landed | undefined> {
  const { settings, trunk } = await universe.info();
  if (!settings["trunk.verified"] || landing.options?.dryRun) return undefined;
  const queued = await universe.enqueueLanding({ ...landing, requestId: randomUUID() });
  if (!queued) return undefined;
  if (!wait || !workspace) {
    const message = `Nobody is running the queue. ${queued.branch} lands once someone does: cosm queue run`;
    const warnings = (await universe.landingQueue({})).runner ? [] : [{ code: "no_verifier", message }];
    const revision = await universe.revisionOf({ revision: trunk });
    return { revision, changed: false, changes: [], warnings, symbols: [], files: [], queued };
  }
  const { awaitLanding } = await import("../verify/queue/waiting.ts");
  const waiter = { universe, agent: landing.agent, dependenciesFrom: workspace.location.root, onActivity, signal };
  const { entry, receipt } = await awaitLanding(waiter, queued.ticket);
  await workspace.current(async () => {});
  return { ...receipt, flags: entry.flags?.length ? entry.flags : undefined, queued: entry };
}
