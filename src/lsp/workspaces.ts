// Which workspaces the editor's folders and files are in. One may appear or go at any time.
import { locationOf } from "../hosts/hooks/paths.ts";
import { asCosmError } from "../model/errors.ts";
import { Turns } from "../model/turns.ts";
import { hasUniverse } from "../workspace/home.ts";
import type { Location } from "../workspace/location.ts";
import { type Folders, pathWithin } from "./folders.ts";
import { type Listener, OpenWorkspace } from "./open-workspace.ts";

export class Workspaces {
  private readonly folders: Folders;
  private readonly agent: string;
  private readonly listener: Listener;
  private readonly opened = new Map<string, OpenWorkspace>();
  /** Tried again at the next review, not by each request: a server that is down takes seconds to give up on. */
  private readonly failed = new Set<string>();
  private readonly reported = new Set<string>();
  private readonly turns = new Turns();
  private isClosed = false;

  constructor(folders: Folders, agent: string, listener: Listener) {
    this.folders = folders;
    this.agent = agent;
    this.listener = listener;
  }

  all(): OpenWorkspace[] {
    return [...this.opened.values()];
  }

  /** The workspace that holds a file or folder. */
  async of(path: string): Promise<OpenWorkspace | undefined> {
    const location = locationOf(path);
    if (!location || !this.isWanted(location.root)) return undefined;
    return this.opened.get(location.root) ?? this.inTurn(() => this.open(location));
  }

  /** Closes those that are gone, and opens those of the folders and of `files`. */
  async review(files: readonly string[]): Promise<void> {
    await this.closeWhere((open) => !this.isWanted(open.root) || open.isOutdated);
    this.failed.clear();
    for (const path of [...this.folders.realPaths(), ...files]) await this.of(path);
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.closeWhere(() => true);
  }

  /** Looking at a checkout runs the filters of its git settings, so a file from elsewhere must not open its own. */
  private isWanted(root: string): boolean {
    return this.folders.realPaths().some((one) => (pathWithin(one, root) ?? pathWithin(root, one)) !== undefined);
  }

  private async inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const endTurn = await this.turns.take();
    return work().finally(endTurn);
  }

  private closeWhere(isOver: (open: OpenWorkspace) => boolean): Promise<void> {
    return this.inTurn(async () => {
      for (const open of this.all().filter(isOver)) {
        this.opened.delete(open.root);
        await open.close();
        this.listener.changed(true);
      }
    });
  }

  private async open(location: Location): Promise<OpenWorkspace | undefined> {
    const { root } = location;
    if (this.isClosed || this.failed.has(root) || this.opened.has(root)) return this.opened.get(root);
    try {
      const open = await OpenWorkspace.open(root, this.agent, this.listener);
      this.opened.set(root, open);
      this.listener.changed(true);
      return open;
    } catch (error) {
      // `init` is still at work in the first case. In any other the person is told once, and it is tried again.
      const { code, message, hint } = asCosmError(error);
      const isUnfinished = code === "no_universe" && hasUniverse(location.universeFile);
      if (!isUnfinished && !this.reported.has(message)) this.listener.notice(`${message}. ${hint}`);
      this.reported.add(message);
      this.failed.add(root);
      return undefined;
    }
  }
}
