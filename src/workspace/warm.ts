import { existsSync } from "node:fs";
import { join } from "node:path";
import { CosmError } from "../model/errors.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { Turns } from "../model/turns.ts";
import { statOf } from "./disk.ts";
import { isAttached } from "./home.ts";
import { STATE_FILE } from "./location.ts";
import { Workspace } from "./workspace.ts";

/** It changes when the workspace is deleted or made anew: a new state file has a new number while the old one is open. */
export const stateStamp = ({ location }: Workspace): string => `${statOf(join(location.stateDir, STATE_FILE))?.ino}`;

/** A watched workspace for a process that stays. It is opened on use, so `cosm init` may come later, or again. */
export class WarmWorkspace {
  private readonly folder: string;
  private readonly agent?: string;
  private readonly turns = new Turns();
  private opened?: { workspace: Workspace; stamp: string };

  constructor(folder: string, agent?: string) {
    this.folder = folder;
    this.agent = agent;
  }

  /** The workspace that is there now, with its universe where that is now. */
  async open(): Promise<Workspace> {
    const endTurn = await this.turns.take();
    try {
      if (this.opened && this.opened.stamp !== stateStamp(this.opened.workspace)) await this.drop();
      const workspace = this.opened?.workspace ?? (await this.openAnew());
      // A workspace learns of a push or a detach when it takes its lock, which renewing a lease does not.
      if (isAttached(workspace.universeFile) !== Boolean(workspace.attachment)) await workspace.locked(async () => {});
      return workspace;
    } finally {
      endTurn();
    }
  }

  async close(): Promise<void> {
    const endTurn = await this.turns.take();
    await this.drop().finally(endTurn);
  }

  private async openAnew(): Promise<Workspace> {
    if (!existsSync(this.folder)) {
      const hint = "If it has been moved, start again in its new place.";
      throw new CosmError("not_found", `The folder ${this.folder} is not there`, hint);
    }
    const workspace = await Workspace.open(this.folder, this.agent);
    this.opened = { workspace, stamp: stateStamp(workspace) };
    useOptimiser();
    await workspace.watch();
    return workspace;
  }

  private async drop(): Promise<void> {
    const { opened } = this;
    this.opened = undefined;
    await opened?.workspace.close();
  }
}
