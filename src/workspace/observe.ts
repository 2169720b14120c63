// Looks at a workspace again and again: that follows the branch, and parses what was saved before anyone asks.
import { setTimeout as sleep } from "node:timers/promises";
import { asCosmError } from "../model/errors.ts";
import type { Change, Warning } from "../model/shapes.ts";
import { someOf } from "../model/text.ts";
import { commit } from "./sync.ts";
import type { WarmWorkspace } from "./warm.ts";
import type { Workspace } from "./workspace.ts";

export type Observation =
  | { event: "watching" | "followed"; branch: string; revision: string }
  | { event: "changed"; changes: Change[] }
  | { event: "recorded"; revision: string; changes: Change[] }
  | { event: "warning"; code: string; message: string; hint?: string };

export interface ObserveOptions {
  agent: string;
  intervalMs: number;
  /** Record saves, once the files have been still for this long. */
  recording?: { intent?: string; stillMs: number };
  signal: AbortSignal;
}

/** A refusal can end with nothing saved, as when a lease does. */
const RETRY_MS = 5000;

const warningOf = ({ code, message, hint }: Warning & { hint?: string }): Observation => ({
  event: "warning",
  code,
  message,
  hint,
});

class Observer {
  readonly workspace: Workspace;
  private readonly options: ObserveOptions;
  private revision?: string;
  private files = "[]";
  private changes: Change[] = [];
  private recordAt = Number.POSITIVE_INFINITY;

  constructor(workspace: Workspace, options: ObserveOptions) {
    this.workspace = workspace;
    this.options = options;
  }

  async *look(): AsyncGenerator<Observation> {
    const { workspace, options } = this;
    const { branch, revision, files } = await workspace.current(async (ledger) => ({
      ...ledger.facts,
      files: JSON.stringify(ledger.unrecorded().map(({ path, disk }) => [path, disk])),
    }));
    if (revision !== this.revision) yield { event: this.revision ? "followed" : "watching", branch, revision };
    this.revision = revision;
    if (files !== this.files) {
      const { changes } = await workspace.universe.status({ agent: options.agent, at: await workspace.standpoint() });
      if (changes.length + this.changes.length > 0) yield { event: "changed", changes };
      [this.files, this.changes] = [files, changes];
      this.recordAt = performance.now() + (options.recording?.stillMs ?? Number.POSITIVE_INFINITY);
    } else if (this.changes.length > 0 && performance.now() >= this.recordAt) yield* this.record();
    yield* workspace.takeNotices().map(warningOf);
  }

  private async *record(): AsyncGenerator<Observation> {
    const { agent, recording } = this.options;
    this.recordAt = performance.now() + RETRY_MS;
    const intent = recording?.intent ?? `Save ${someOf(this.changes.map(({ address, path }) => address ?? path))}`;
    const { revision, changed, changes, warnings } = await commit(this.workspace, { agent, intent }, []);
    if (changed) yield { event: "recorded", revision, changes };
    yield* warnings.map(warningOf);
    [this.revision, this.files, this.changes] = [revision, "[]", []];
  }
}

/** Goes on until `signal` aborts. A failure after the start is a warning, told once for as long as it is repeated. */
export async function* observe(warm: WarmWorkspace, options: ObserveOptions): AsyncGenerator<Observation> {
  let observer = new Observer(await warm.open(), options);
  let lastFailure: string | undefined;
  while (!options.signal.aborted) {
    try {
      const workspace = await warm.open();
      if (workspace !== observer.workspace) observer = new Observer(workspace, options);
      for await (const observation of observer.look()) {
        lastFailure = undefined;
        yield observation;
      }
    } catch (cause) {
      const error = asCosmError(cause);
      const failure = error.code === "leased" ? error.code : error.message;
      if (failure !== lastFailure) yield warningOf(error);
      lastFailure = failure;
    }
    await sleep(options.intervalMs, undefined, { signal: options.signal }).catch(() => {});
  }
}
