import {
  type Disposable,
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  Uri,
  window,
} from "vscode";
import type { AgentItem, LeaseItem, Target, WorkspaceItem } from "../../../src/lsp/protocol.ts";
import { clockTime, oneLine, purposeOf, subjectOf } from "../../../src/lsp/wording.ts";
import { plural } from "../../../src/model/text.ts";

/** A row. Menu commands are given it, and act on its `target`. */
export class Row extends TreeItem {
  children: Row[] = [];
  target?: Target;
}

function row(id: string, label: string, more: Partial<Row>): Row {
  const state = more.children?.length ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None;
  return Object.assign(new Row(oneLine(label), state), { id }, more);
}

function leaseRow(parent: string, lease: LeaseItem): Row {
  const { location, isYours } = lease;
  const { line = 0, character = 0 } = location?.range.start ?? {};
  const selection = new Range(line, character, line, character);
  return row(`${parent} ${lease.address}`, lease.name, {
    description: subjectOf(lease.intent),
    tooltip: `${lease.address}\nUntil ${clockTime(lease.expiresAt)}${purposeOf(lease)}${location ? "" : "\nIt is not in this workspace."}`,
    iconPath: new ThemeIcon("lock", new ThemeColor(isYours ? "charts.green" : "editorWarning.foreground")),
    contextValue: isYours ? "ownLease" : "lease",
    target: lease.target,
    command: location && { title: "Open", command: "vscode.open", arguments: [Uri.parse(location.uri), { selection }] },
  });
}

function agentRow(parent: string, { agent, isYou, leases, branches }: AgentItem): Row {
  const id = `${parent} ${agent}`;
  const unlanded = branches.map(({ branch, ahead }) =>
    row(`${id} on ${branch}`, branch, {
      description: `${plural(ahead, "revision")} to land`,
      iconPath: new ThemeIcon("git-branch"),
    }),
  );
  return row(id, agent, {
    description: isYou ? "you" : undefined,
    iconPath: new ThemeIcon(isYou ? "account" : "hubot"),
    children: [...leases.map((lease) => leaseRow(id, lease)), ...unlanded],
  });
}

function rowsOf(workspaces: readonly WorkspaceItem[]): Row[] {
  const rows = workspaces.map(({ uri, universe, branch, agents }) =>
    row(uri, universe, {
      description: branch,
      iconPath: new ThemeIcon("repo"),
      children: agents.map((agent) => agentRow(uri, agent)),
    }),
  );
  return rows.length === 1 ? rows.flatMap(({ children }) => children) : rows;
}

export class AgentsView implements Disposable {
  private readonly changes = new EventEmitter<void>();
  private readonly view: TreeView<Row>;
  private rows: Row[] = [];
  private shown = "";

  constructor() {
    this.view = window.createTreeView<Row>("cosm.agentsView", {
      treeDataProvider: {
        onDidChangeTreeData: this.changes.event,
        getTreeItem: (one) => one,
        getChildren: (parent) => parent?.children ?? this.rows,
      },
    });
  }

  show(workspaces: readonly WorkspaceItem[]): void {
    // Redrawing would close a tooltip that is being read.
    const shown = JSON.stringify(workspaces);
    if (shown === this.shown) return;
    [this.rows, this.shown] = [rowsOf(workspaces), shown];
    this.changes.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }
}
