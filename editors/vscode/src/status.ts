import { commands, type Disposable, StatusBarAlignment, window } from "vscode";
import type { LeaseItem, WorkspaceItem } from "../../../src/lsp/protocol.ts";
import { oneLine } from "../../../src/lsp/wording.ts";
import { plural } from "../../../src/model/text.ts";

export function leasesOf(workspaces: readonly WorkspaceItem[]): LeaseItem[] {
  return workspaces.flatMap(({ agents }) => agents.flatMap(({ leases }) => leases));
}

/** The status bar's item, and the conditions of the menus. Outside a workspace there is nothing to see. */
export class Status implements Disposable {
  private readonly item = window.createStatusBarItem("leases", StatusBarAlignment.Left);

  constructor() {
    this.item.name = "cosm leases";
    this.item.command = "cosm.agentsView.focus";
  }

  async show(workspaces: readonly WorkspaceItem[], isRunning: boolean): Promise<void> {
    const leases = leasesOf(workspaces);
    const own = leases.filter(({ isYours }) => isYours).length;
    this.item.text = `$(lock) ${plural(leases.length, "lease")}${own > 0 ? `, ${own} yours` : ""}`;
    this.item.tooltip = workspaces
      .map(({ universe, branch, you }) => oneLine(`cosm: ${universe} on ${branch}, as ${you}`))
      .join("\n");
    if (workspaces.length > 0) this.item.show();
    else this.item.hide();
    const state = workspaces.length > 0 ? "inside" : "outside";
    await commands.executeCommand("setContext", "cosm.state", isRunning ? state : "stopped");
    await commands.executeCommand("setContext", "cosm.holding", own > 0);
  }

  dispose(): void {
    this.item.dispose();
  }
}
