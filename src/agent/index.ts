// cosm's own agent, as a library. It prints nothing, and a run that does not land is a record, not an error.
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { agentName } from "../operations/agent-name.ts";
import { parseInput } from "../operations/operation.ts";
import { keyRedactor, type Model, modelFor } from "../providers/index.ts";
import { newTraceId } from "../signals/envelope.ts";
import { assertNoSecret } from "../universe/write/checks.ts";
import { Workspace } from "../workspace/workspace.ts";
import { inJournal, newest } from "./history.ts";
import { type Checkpoint, Journal } from "./journal.ts";
import { DEFAULT_LIMITS, type Limits, type Run, withLimits } from "./record.ts";
import { folderFor } from "./run-workspace.ts";
import { sit, sitInPlace } from "./sit.ts";
import type { SittingOptions } from "./sitting.ts";

export { listRuns, showRun } from "./history.ts";
export type { Limits, Run, RunEvent } from "./record.ts";
export { rollbackRun } from "./rollback.ts";

const DEFAULT_ROLE = "reasoning-high";

interface RunOptions extends SittingOptions {
  /** A folder of the caller's workspace. */
  cwd: string;
  /** A role, or `provider:model`. */
  model?: string;
  limits?: Partial<Limits>;
  /** Use the response cache. It is off by default, since a second try would be given the first one's mistakes. */
  cache?: boolean;
  /** False stops at `ready`: verified, with the target merged in, and kept on its branch. */
  land?: boolean;
}

export interface StartOptions extends RunOptions {
  task: string;
  /** The caller. The run acts as `CALLER/RUN_ID`. */
  agent?: string;
  /** Symbols or files to plan from. By default, those that match the task's words. */
  subjects?: string[];
  /** The branch to start from and land on; the caller's by default. */
  target?: string;
  /** Take the caller's unrecorded work in, as the first revision. */
  withUnrecorded?: boolean;
  traceId?: string;
  /** A chat's last run, whose conversation this one goes on with. */
  after?: string;
}

export interface ContinueOptions extends RunOptions {
  /** By default, the newest that was started in this workspace and is unfinished. */
  run?: string;
  /** More words for the model. */
  message?: string;
}

const count = z.number().int().positive();
const wordsInput = z.string().trim().min(1);
const checked = {
  name: "agent",
  input: z.object({
    task: wordsInput.optional(),
    message: wordsInput.optional(),
    limits: z
      .object({ steps: count, tokens: count, cost_usd: z.number().positive(), output_tokens: count })
      .extend({ context_tokens: count.min(1000) })
      .partial()
      .optional(),
  }),
};

async function modelWithin(name: string, { cost_usd }: Limits, { onEvent, cache = false }: RunOptions): Promise<Model> {
  const onRetry = ({ message }: CosmError, seconds: number): void =>
    onEvent?.({ type: "activity", text: `${message}. Asking again in ${Math.ceil(seconds)} s` });
  const model = await modelFor(name, { cache, onRetry });
  // OpenRouter reports the cost of each call.
  if (cost_usd === undefined || model.hasPrice || model.id.startsWith("openrouter:")) return model;
  const message = `The price of ${model.id} is not known, so a budget in dollars cannot be kept`;
  throw new CosmError("usage", message, "Give its price in models.toml, or use --max-tokens.");
}

function newRun(kind: Run["kind"], task: string, options: StartOptions, model: Model): Omit<Run, "target" | "limits"> {
  const run_id = `run-${randomBytes(4).toString("hex")}`;
  const { traceId: trace_id = newTraceId() } = options;
  const now = new Date().toISOString();
  return {
    run_id,
    trace_id,
    kind,
    task,
    agent_id: `${agentName(options.agent)}/${run_id}`,
    model: model.id,
    status: "running",
    state: "generated",
    branch: run_id,
    path: folderFor(run_id),
    revision: "",
    changes: [],
    gates: [],
    answer: "",
    usage: { steps: 0, tokens: 0, cost_usd: 0 },
    lineage: { prompt: task, model: model.id, run_id, trace_id, tokens: 0, cost_usd: 0 },
    started_at: now,
    updated_at: now,
  };
}

function newCheckpoint(run: Run, root: string, agent: string): Checkpoint {
  const untouched = { hasWorkspace: false, base: "", start: "", revisions: [], claims: 0 };
  return { run, origin: { root, agent }, lands: false, subjects: [], carries: false, ...untouched };
}

async function start(kind: Run["kind"], options: StartOptions, givenFile?: string): Promise<Run> {
  parseInput(checked, options);
  const { cwd, signal, onEvent, ask, subjects = [], after } = options;
  const limits = withLimits(DEFAULT_LIMITS, options.limits);
  const redactor = keyRedactor();
  const task = redactor.text(options.task.trim());
  await assertNoSecret("the task", "", task);
  return inJournal(cwd, async (journal, origin) => {
    const model = await modelWithin(options.model ?? DEFAULT_ROLE, limits, options);
    const file = givenFile && (await fileIn(origin, givenFile, cwd));
    const run = { ...newRun(kind, task, options, model), limits, target: options.target ?? (await origin.branch()) };
    const checkpoint: Checkpoint = {
      ...newCheckpoint(run, origin.location.root, agentName(options.agent)),
      lands: options.land ?? true,
      subjects: file ? [file] : subjects.map((subject) => origin.fromRoot(subject, cwd)),
      after,
      file,
      carries: options.withUnrecorded ?? false,
    };
    return journal.claimed(run.run_id, () => {
      journal.save(checkpoint);
      return sit({ journal, checkpoint, origin, model, redactor, signal, onEvent, ask });
    });
  });
}

async function fileIn(origin: Workspace, given: string, cwd: string): Promise<string> {
  const path = origin.fromRoot(given, cwd);
  if (await origin.current(async (ledger) => ledger.file(path).disk)) return path;
  throw new CosmError("not_found", `No file named ${given}`, "Check the path, and that .gitignore does not cover it.");
}

/** Works on a task in a private workspace, and lands the work if the gates pass. It throws only before it has begun. */
export function startRun(options: StartOptions): Promise<Run> {
  return start(options.ask ? "chat" : "agent", options);
}

/** Mends the caller's files as they are on disk. Its status is `answered` if nothing is wrong. */
export function startRepair({ file, ...options }: Omit<StartOptions, "task"> & { file?: string }): Promise<Run> {
  const task = `Fix ${file ?? "the project"}, so that the gates pass. Change as little as you can.`;
  return start("fix", { withUnrecorded: true, ...options, task }, file);
}

export interface InPlaceOptions extends Omit<RunOptions, "land" | "ask"> {
  task: string;
  /** What to look for in the code, where most of `task` is about something else. */
  gist?: string;
  /** Symbols and files from the root. Where they exist, they take the place of that search. */
  subjects?: string[];
  /** It acts under this very name. */
  agent: string;
  /** For the lineage of its revisions. */
  runId?: string;
  traceId?: string;
  /** A folder for its conversation, which `cosm history` does not list. */
  journalIn: string;
}

/** Works in the caller's private workspace until the model stops, as `answered`. Nothing is verified or landed. */
export async function workInPlace(options: InPlaceOptions): Promise<Run> {
  parseInput(checked, options);
  const { cwd, agent, runId, signal, onEvent } = options;
  const limits = withLimits(DEFAULT_LIMITS, options.limits);
  const model = await modelWithin(options.model ?? DEFAULT_ROLE, limits, options);
  const redactor = keyRedactor();
  const origin = await Workspace.open(cwd);
  const journal = new Journal(join(options.journalIn, "journal"));
  try {
    const { root } = origin.location;
    const branch = await origin.branch();
    const base = await origin.universe.revisionOf({ revision: "HEAD", branch });
    const fresh = newRun("agent", redactor.text(options.task), options, model);
    const lineage = { ...fresh.lineage, run_id: runId ?? fresh.run_id };
    const run = { ...fresh, agent_id: agent, branch, target: branch, path: root, limits, lineage };
    const about = { gist: options.gist, subjects: options.subjects ?? [] };
    const checkpoint: Checkpoint = { ...newCheckpoint(run, root, agent), ...about, isInPlace: true, base, start: base };
    return await sitInPlace({ journal, checkpoint, origin, model, redactor, signal, onEvent });
  } finally {
    journal.close();
    await origin.close();
  }
}

const UNFINISHED: readonly Run["status"][] = ["running", "incomplete", "proposed", "ready"];

/** Takes a run up from its last checkpoint. Limits count from its start. */
export async function continueRun(options: ContinueOptions): Promise<Run> {
  const { message } = parseInput(checked, options);
  const { cwd, signal, onEvent, ask } = options;
  return inJournal(cwd, async (journal, here) => {
    const id = (options.run ? journal.find(options.run) : newest(journal, here, UNFINISHED, "continue")).run.run_id;
    return journal.claimed(id, async () => {
      const checkpoint = journal.find(id);
      const { run } = checkpoint;
      if (!UNFINISHED.includes(run.status))
        throw new CosmError(
          "invalid",
          `${id} is over: ${run.status.replace("_", " ")}`,
          "Start another: cosm agent TASK",
        );
      run.limits = withLimits(run.limits, options.limits);
      const model = await modelWithin(options.model ?? run.model, run.limits, options);
      run.model = model.id;
      run.lineage.model = model.id;
      Object.assign(checkpoint, { lands: options.land ?? checkpoint.lands, claims: 0 });
      const { root } = checkpoint.origin;
      const origin = root !== here.location.root && existsSync(root) ? await Workspace.open(root) : here;
      try {
        return await sit(
          { journal, checkpoint, origin, model, redactor: keyRedactor(), signal, onEvent, ask },
          message,
        );
      } finally {
        if (origin !== here) await origin.close();
      }
    });
  });
}
