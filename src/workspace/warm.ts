import { useOptimiser } from "../model/optimiser.ts";
import { Workspace } from "./workspace.ts";

/** A watched workspace for a process that stays. It is opened on first use, so `cosm init` may come later. */
export class WarmWorkspace {
  private readonly folder: string;
  private readonly agent?: string;
  private opening?: Promise<Workspace>;

  constructor(folder: string, agent?: string) {
    this.folder = folder;
    this.agent = agent;
  }

  open(): Promise<Workspace> {
    this.opening ??= Workspace.open(this.folder, this.agent).then(
      async (workspace) => {
        useOptimiser();
        await workspace.watch();
        return workspace;
      },
      (error) => {
        this.opening = undefined;
        throw error;
      },
    );
    return this.opening;
  }

  async use<Result>(work: (workspace: Workspace) => Promise<Result>): Promise<Result> {
    return work(await this.open());
  }

  async close(): Promise<void> {
    await (await this.opening?.catch(() => undefined))?.close();
  }
}
