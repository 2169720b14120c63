import { commands, Disposable, EventEmitter, ThemeIcon, TreeItem, type TreeView, Uri, window, workspace } from "vscode";
import type { HistoryEntry, PastVersion, Target } from "../../../src/lsp/protocol.ts";
import { ago, oneLine, subjectOf, withoutLinks } from "../../../src/lsp/wording.ts";
import { brief } from "../../../src/model/text.ts";
import type { Server } from "./server.ts";

const SCHEME = "cosm";

/** Its path is the file's, which gives the text its language. With no version it is empty. */
function documentOf(file: string, version: PastVersion | undefined): Uri {
  return Uri.from({ scheme: SCHEME, path: Uri.parse(file).path, query: version && JSON.stringify(version) });
}

function itemOf(entry: HistoryEntry, { uri }: Target, name: string): TreeItem {
  const { revision, agent, intent, time, model, before, after } = entry;
  const by = `${agent}${model ? ` (${model})` : ""}`;
  const sides = [before, after].map((version) => documentOf(uri, version));
  return Object.assign(new TreeItem(subjectOf(intent) || brief(revision)), {
    description: oneLine(`${by}, ${ago(time)}`),
    tooltip: `${brief(revision)} by ${by}, ${new Date(time).toLocaleString()}\n\n${intent}`,
    iconPath: new ThemeIcon("git-commit"),
    command: { title: "Show Change", command: "vscode.diff", arguments: [...sides, `${name} in ${brief(revision)}`] },
  });
}

/** The revisions of one symbol. Choosing one shows what it did to that symbol. */
export class HistoryView implements Disposable {
  private readonly server: Server;
  private readonly changes = new EventEmitter<void>();
  private readonly view: TreeView<TreeItem>;
  private readonly parts: Disposable;
  private target?: Target;
  private items: TreeItem[] = [];

  constructor(server: Server) {
    this.server = server;
    this.view = window.createTreeView<TreeItem>("cosm.historyView", {
      treeDataProvider: {
        onDidChangeTreeData: this.changes.event,
        getTreeItem: (item) => item,
        getChildren: (parent) => (parent ? [] : this.items),
      },
    });
    const sources = workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => (query ? server.ask("cosm/source", JSON.parse(query)) : ""),
    });
    this.parts = Disposable.from(this.view, this.changes, sources);
  }

  async show(target: Target): Promise<void> {
    await this.load(target);
    await commands.executeCommand("cosm.historyView.focus");
  }

  async refresh(): Promise<void> {
    if (this.target && this.view.visible && this.server.isRunning) await this.load(this.target);
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async load(asked: Target): Promise<void> {
    this.target = asked;
    const { target, address, entries, hasMore } = await this.server.ask("cosm/history", asked);
    if (this.target !== asked) return;
    // By name from now on, since the text at a position changes.
    this.target = target;
    const name = oneLine(target.symbol ?? address);
    this.items = entries.map((entry) => itemOf(entry, target, name));
    this.view.description = name;
    const note = hasMore ? `These are the newest ${entries.length}. For all of them: cosm log ${address}` : undefined;
    const message = entries.length === 0 ? `${name} is not recorded yet.` : note;
    this.view.message = message && withoutLinks(message);
    this.changes.fire();
  }
}
