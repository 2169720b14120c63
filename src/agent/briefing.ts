// A run's first message: the task, the plan for it, and what earlier runs have learnt there.
import type * as z from "zod";
import { unique } from "../model/collections.ts";
import { asCosmError } from "../model/errors.ts";
import { exploringOperations } from "../operations/exploring.ts";
import { perform } from "../operations/tools/tool.ts";
import { leaseText, listed } from "../operations/tools/words.ts";
import { describeGates } from "../verify/gates/run.ts";
import { chooseBackend } from "../verify/sandbox/backends.ts";
import { filesOfRevision } from "../verify/standpoint-files.ts";
import { contextOf } from "./conversation.ts";
import { diagnose } from "./diagnostics.ts";
import type { Entry } from "./journal.ts";
import { recalled } from "./memory.ts";
import { unlessRefused } from "./refused.ts";
import { type Ending, incomplete, type Sitting } from "./sitting.ts";
import { reportOf, verifyHead } from "./verdict.ts";

const MOST_PLANNED = 25;

type Plan = z.output<typeof exploringOperations.plan.output>;

async function planLines(sitting: Sitting, targets: string[]): Promise<string[]> {
  const { seat, run, checkpoint } = sitting;
  const planOf = (subject: { targets: string[] } | { task: string }): Promise<Plan | undefined> =>
    perform(exploringOperations.plan, { ...subject, limit: MOST_PLANNED }, seat).catch(unlessRefused);
  // A target may be a symbol that is yet to be written.
  const aimed = targets.length > 0 ? await planOf({ targets }) : undefined;
  const plan = aimed ?? (await planOf({ task: checkpoint.gist ?? run.task }));
  const { steps = [], leases = [] } = plan ?? {};
  const atHand = steps.flatMap(({ symbols }) => symbols.flatMap(({ depth, address }) => (depth === 0 ? address : [])));
  const stepTexts = steps.map(({ step, symbols }) => {
    const names = symbols.slice(0, MOST_PLANNED).map(({ address, depth, test }) => {
      return address + (test ? " (test)" : depth > 0 ? " (dependant)" : "");
    });
    return `${step}. ${names.join(", ")}`;
  });
  const held = leases.map((lease) => leaseText(lease, run.agent_id));
  return [
    ...listed("\nThe code that may be involved, dependencies first:", stepTexts),
    ...listed("\nLeases there:", held),
    ...listed(
      "\nNotes from earlier work, which may be wrong:",
      await recalled(sitting, unique([...targets, ...atHand])),
    ),
  ];
}

/** What was said in the chat's last run, as far as it fits. Its calls all have their results. */
function earlierTalk({ parts, checkpoint, run }: Sitting): Entry[] {
  if (checkpoint.after === undefined) return [];
  const entries = parts.journal.entries(checkpoint.after).map(({ message }) => ({ message }));
  const hasLanded = parts.journal.find(checkpoint.after).run.status === "landed";
  const content = hasLanded ? "[That work has landed.]" : "[That work is left for review, and is not in your files.]";
  const outcome = { role: "user", content } as const;
  return [...contextOf(entries, run.limits.context_tokens / 2), outcome].map((message) => ({ message }));
}

/** Said before any token is spent. The run goes on, since a question needs neither, and `continue` can verify later. */
async function warnIfUnverifiable(sitting: Sitting): Promise<void> {
  const tree = await filesOfRevision(sitting.universe, sitting.run.revision);
  const { gates, problem } = await describeGates({ candidate: tree, trunk: tree });
  const lack =
    gates.length === 0
      ? (problem ?? "The project has no gates yet")
      : await chooseBackend().then(
          () => undefined,
          (error) => asCosmError(error).message,
        );
  if (lack) sitting.notice(`As things are, no change to code can be verified and land. ${lack}`);
}

/** Gives an ending where there is nothing for a model to do. */
export async function brief(sitting: Sitting): Promise<Ending | undefined> {
  const { run, checkpoint } = sitting;
  const lines = [run.task];
  const targets = [...checkpoint.subjects];
  if (run.kind === "fix") {
    const verdict = await verifyHead(sitting);
    if (verdict.failure === undefined) return { status: "answered" };
    if (verdict.isHopeless) return incomplete("unverified", `No fault was found, but: ${verdict.failure}`);
    lines.push("", reportOf(verdict));
    targets.push(...(await diagnose(sitting)).map(({ address }) => address));
  } else if (checkpoint.after === undefined && !checkpoint.isInPlace) await warnIfUnverifiable(sitting);
  lines.push(...(await planLines(sitting, unique(targets))));
  const message = { role: "user", content: lines.join("\n") } as const;
  sitting.save(...earlierTalk(sitting), { message, pinned: true, event: { type: "person", text: run.task } });
  return undefined;
}
