import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Recent } from "../model/collections.ts";
import { isRegular } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import type { Lease } from "../model/shapes.ts";
import { Turns } from "../model/turns.ts";
import { actingName } from "../remote/standing.ts";
import type { Grant, Query, UnrecordedFile } from "../universe/requests.ts";
import type { Universe, UniverseInfo } from "../universe/universe.ts";
import { statOf } from "../workspace/disk.ts";
import { isAttached } from "../workspace/home.ts";
import { stateStamp } from "../workspace/warm.ts";
import { Workspace } from "../workspace/workspace.ts";
import { OwnLeases } from "./own-leases.ts";
import { readAsEditor, Source } from "./source.ts";

/** No event tells of a renewal, which may also shorten a lease. */
const LONGEST_WAIT_MS = 5000;
/** A busy universe has hundreds of events a second, and each round makes the editor ask for its lenses again. */
const PAUSE_MS = 150;
const RETRY_MS = 2000;
const KEPT_SOURCES = 64;

export interface Listener {
  /** With `isNews` false, nothing but the times at which leases end. */
  changed(isNews: boolean): void;
  notice(message: string): void;
  /** A failure that no request is waiting to hear of. */
  failed(error: unknown): void;
}

const homeOf = (workspace: Workspace): string => `${stateStamp(workspace)} ${isAttached(workspace.universeFile)}`;

/** A workspace that stays open, with its leases kept current. */
export class OpenWorkspace {
  readonly root: string;
  readonly agent: string;
  readonly info: UniverseInfo;
  leases: readonly Lease[] = [];
  private readonly workspace: Workspace;
  private readonly home: string;
  private readonly listener: Listener;
  private readonly own: OwnLeases;
  /** A listing that crossed a grant would take the new lease for a lost one. */
  private readonly leaseTurns = new Turns();
  private readonly sources = new Recent<Source>(KEPT_SOURCES);
  private readonly looks = new Map<string, { isFound: boolean; written?: number }>();
  private readonly closing = new AbortController();

  private constructor(workspace: Workspace, info: UniverseInfo, agent: string, listener: Listener) {
    this.workspace = workspace;
    this.root = workspace.location.root;
    this.home = homeOf(workspace);
    this.info = info;
    this.agent = agent;
    this.listener = listener;
    this.own = new OwnLeases(workspace.universe, agent);
  }

  static async open(root: string, agent: string, listener: Listener): Promise<OpenWorkspace> {
    const workspace = await Workspace.open(root);
    try {
      await workspace.watch();
      const info = await workspace.universe.info();
      const open = new OpenWorkspace(workspace, info, await actingName(workspace.attachment?.url, agent), listener);
      const { cursor } = await workspace.universe.events({});
      open.leases = await workspace.universe.listLeases();
      void open.listen(cursor);
      return open;
    } catch (error) {
      await workspace.close();
      throw error;
    }
  }

  get universe(): Universe {
    return this.workspace.universe;
  }

  /** Whether the workspace has been deleted or made anew, or its universe pushed to a server or brought back. */
  get isOutdated(): boolean {
    return homeOf(this.workspace) !== this.home;
  }

  branch(): Promise<string> {
    return this.workspace.branch();
  }

  /** False for a file that is ignored, or has never been saved. */
  async has(path: string): Promise<boolean> {
    // A look at the workspace can be a walk of all its files, so one that was not found waits until it is written.
    const written = statOf(join(this.root, path))?.ctimeMs;
    const last = this.looks.get(path);
    if (last && (last.isFound || last.written === written)) return last.isFound;
    const { disk, base } = await this.workspace.current(async (ledger) => ledger.file(path));
    const isFound = (disk ?? base) !== undefined;
    this.looks.set(path, { isFound, written });
    return isFound;
  }

  /** Equal texts share one parse. */
  source(path: string, text = readAsEditor(join(this.root, path), this.parseBytes)): Promise<Source> {
    return this.sources.get(`${sha256(text)} ${path}`, async () => new Source(path, text, this.parseBytes));
  }

  /** The files as they are on disk, with `unsaved` laid over those that the workspace has. */
  async query(unsaved: readonly Source[] = []): Promise<Query> {
    const at = await this.workspace.current(async (ledger) => {
      const onDisk = await this.workspace.standpointOf(ledger, "parsed");
      const files = new Map(onDisk.files?.map((file): [string, UnrecordedFile] => [file.path, file]));
      for (const { path, text } of unsaved) {
        const [{ base, disk }, bytes] = [ledger.file(path), Buffer.from(text)];
        if (isRegular(disk) && bytes.length <= this.parseBytes)
          files.set(path, { path, base, entry: { kind: disk.kind, hash: sha256(bytes) }, bytes });
      }
      return { ...onDisk, files: [...files.values()] };
    });
    for (const { message } of this.workspace.takeNotices()) this.listener.notice(message);
    return { agent: this.agent, at };
  }

  lease(query: Query, address: string, intent: string): Promise<Grant> {
    return this.changeLeases(() => this.own.take(query, address, intent));
  }

  release(query: Query, address: string): Promise<Lease[]> {
    return this.changeLeases(() => this.own.release(query, address));
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.inTurn(async () => {
      if (!this.own.isEmpty && this.isOutdated) await this.followHome();
      await this.own.releaseAll();
    }).catch(this.listener.failed);
    await this.workspace.close();
  }

  /** The leases have gone where the universe has, and a workspace finds that out when it takes its lock. */
  private followHome(): Promise<void> {
    return this.workspace.locked(async () => {});
  }

  private get parseBytes(): number {
    return this.info.settings["limits.parse_bytes"];
  }

  private async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const endTurn = await this.leaseTurns.take();
    return work().finally(endTurn);
  }

  private changeLeases<Result>(change: () => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const result = await change();
      await this.readLeases(true);
      return result;
    });
  }

  private async readLeases(hadEvents: boolean): Promise<void> {
    const { active, lost } = await this.own.keep();
    const before = this.leases;
    this.leases = active;
    const differsIn = (field: "token" | "expires_at"): boolean =>
      before.length !== active.length || active.some((lease, at) => lease[field] !== before[at]?.[field]);
    const isNews = hadEvents || differsIn("token");
    if (isNews || differsIn("expires_at")) this.listener.changed(isNews);
    for (const { address } of lost) this.listener.notice(`Your lease on ${address} has ended.`);
  }

  /** Until the next lease expires, of which no event tells, or one of this editor's is due for renewal. */
  private waitMs(): number {
    const expiries = this.leases.map(({ expires_at }) => Date.parse(expires_at) - Date.now());
    return Math.max(0, Math.min(LONGEST_WAIT_MS, this.own.patienceMs, ...expiries));
  }

  private async listen(after: number): Promise<void> {
    const { signal } = this.closing;
    let isFailing = false;
    while (!signal.aborted) {
      try {
        const { events, cursor } = await this.universe.events({ after, waitMs: this.waitMs() });
        await this.inTurn(async () => signal.aborted || this.readLeases(events.length > 0));
        [after, isFailing] = [cursor, false];
      } catch (error) {
        if (!isFailing && !signal.aborted && !this.isOutdated) this.listener.failed(error);
        isFailing = true;
        this.dropExpired();
      }
      await sleep(isFailing ? RETRY_MS : PAUSE_MS, undefined, { ref: false });
    }
  }

  /** While the universe cannot be asked, a lease is shown for as long as it was known to last. */
  private dropExpired(): void {
    const left = this.leases.filter(({ expires_at }) => Date.parse(expires_at) > Date.now());
    if (left.length === this.leases.length) return;
    this.leases = left;
    this.listener.changed(true);
  }
}
