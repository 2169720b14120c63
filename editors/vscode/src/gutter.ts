import {
  type DecorationOptions,
  Disposable,
  OverviewRulerLane,
  Range,
  type TextEditor,
  type TextEditorDecorationType,
  ThemeColor,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Mark } from "../../../src/lsp/protocol.ts";
import { coalesced } from "./coalesced.ts";
import type { Server } from "./server.ts";

function markType(icon: Uri, colour: string): TextEditorDecorationType {
  return window.createTextEditorDecorationType({
    gutterIconPath: icon,
    gutterIconSize: "contain",
    overviewRulerColor: new ThemeColor(colour),
    overviewRulerLane: OverviewRulerLane.Left,
  });
}

function decorationOf({ range: { start, end } }: Mark): DecorationOptions {
  return { range: new Range(start.line, start.character, end.line, end.character) };
}

/** A bar beside each leased symbol: solid for the person's own, dashed for another's. */
export class Gutter implements Disposable {
  private readonly server: Server;
  private readonly own: TextEditorDecorationType;
  private readonly others: TextEditorDecorationType;
  private readonly parts: Disposable;

  constructor(server: Server, extension: Uri) {
    this.server = server;
    this.own = markType(Uri.joinPath(extension, "media/own.svg"), "charts.green");
    this.others = markType(Uri.joinPath(extension, "media/others.svg"), "editorWarning.foreground");
    const redraw = coalesced(
      () => Promise.all(window.visibleTextEditors.map((editor) => this.draw(editor))),
      (error) => server.log(error),
    );
    this.parts = Disposable.from(
      this.own,
      this.others,
      server.onChange(redraw),
      window.onDidChangeVisibleTextEditors(redraw),
      workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && redraw()),
    );
  }

  dispose(): void {
    this.parts.dispose();
  }

  private async draw(editor: TextEditor): Promise<void> {
    const { uri } = editor.document;
    if (uri.scheme !== "file") return;
    const marks = this.server.isRunning ? await this.server.ask("cosm/marks", { uri: uri.toString() }) : [];
    editor.setDecorations(this.own, marks.filter(({ lease }) => lease.isYours).map(decorationOf));
    editor.setDecorations(this.others, marks.filter(({ lease }) => !lease.isYours).map(decorationOf));
  }
}
