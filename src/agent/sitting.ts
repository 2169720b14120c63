// One process's turn at a run, from `agent` or `continue` until it stops.
import type { Seat } from "../operations/tools/tool.ts";
import type { Model, Redactor } from "../providers/index.ts";
import type { Universe } from "../universe/universe.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Checkpoint, Entry, Journal } from "./journal.ts";
import type { Reason, Run, RunEvent, RunStatus } from "./record.ts";

/** What a caller may give to any sitting. */
export interface SittingOptions {
  /** Stops the run at once. It ends as incomplete, and can be continued. */
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  /**
   * Makes it a chat: where the run would stop without landing, this is asked for a person's next words. With none, it
   * stops. Each turn may take as many steps as the limit.
   */
  ask?(run: Run): Promise<string | undefined>;
}

export interface Parts extends SittingOptions {
  journal: Journal;
  checkpoint: Checkpoint;
  /** The caller's workspace. */
  origin: Workspace;
  model: Model;
  redactor: Redactor;
}

/** How a sitting ends. */
export interface Ending {
  status: RunStatus;
  reason?: Reason;
}

export const incomplete = (code: string, message: string): Ending => ({
  status: "incomplete",
  reason: { code, message },
});

export class Sitting {
  readonly parts: Parts;
  readonly checkpoint: Checkpoint;
  readonly run: Run;
  readonly entries: Entry[];
  readonly workspace: Workspace;
  readonly universe: Universe;
  /** The steps that do not count towards the limit: in a chat, those of earlier turns. */
  stepsBefore = 0;
  private closing?: Promise<void>;

  constructor(parts: Parts, workspace: Workspace) {
    this.parts = parts;
    this.checkpoint = parts.checkpoint;
    this.run = parts.checkpoint.run;
    this.entries = parts.journal.entries(this.run.run_id);
    this.workspace = workspace;
    this.universe = workspace.universe;
  }

  get seat(): Seat {
    const { run, workspace, universe } = this;
    return { agent: run.agent_id, cwd: workspace.location.root, workspace, universe, lineage: run.lineage };
  }

  get hasStepsLeft(): boolean {
    return this.run.usage.steps - this.stepsBefore < this.run.limits.steps;
  }

  close(): Promise<void> {
    this.closing ??= this.workspace.close();
    return this.closing;
  }

  head(branch = this.run.branch): Promise<string> {
    return this.universe.revisionOf({ revision: "HEAD", branch });
  }

  /** Reported, and not kept. */
  show(event: RunEvent): void {
    this.parts.onEvent?.(this.parts.redactor.data(event));
  }

  /** A checkpoint. Nothing is reported until it is on disk. */
  save(...given: Entry[]): void {
    const { journal, redactor } = this.parts;
    const entries = redactor.data(given);
    journal.save(redactor.data(this.checkpoint), this.entries.length, entries);
    this.entries.push(...entries);
    for (const { event } of entries) if (event) this.show(event);
  }

  notice(text: string): void {
    this.save({ event: { type: "notice", text } });
  }

  /** What the harness has to say to the model. */
  tell(content: string): void {
    this.save({ message: { role: "user", content } });
  }

  /** A revision has taken the tokens and the cost that were outstanding. */
  attribute(): void {
    const { lineage } = this.run;
    lineage.tokens = 0;
    lineage.cost_usd &&= 0;
  }
}
