// Keeps the editor's buffers, and tells it what has changed without being asked.
import {
  type ClientCapabilities,
  CodeLensRefreshRequest,
  type DidChangeTextDocumentParams,
  LogMessageNotification,
  type LogMessageParams,
  MessageType,
  type ProtocolConnection,
  PublishDiagnosticsNotification,
  ShowMessageNotification,
  type TextDocumentItem,
} from "vscode-languageserver-protocol";
import { TextDocument } from "vscode-languageserver-textdocument";
import { asCosmError } from "../model/errors.ts";
import { diagnosticsOf } from "./diagnostics.ts";
import { Editor } from "./editor.ts";
import { realFileOf } from "./folders.ts";
import { Lenses } from "./lenses.ts";
import { CHANGED, type InitializationOptions } from "./protocol.ts";
import { Typing } from "./typing.ts";
import { withoutLinks } from "./wording.ts";

const TYPING_PAUSE_MS = 150;
/** How soon `cosm init` is noticed. A look costs a few calls of `stat` for each folder and open file. */
const REVIEW_MS = 2000;

interface Watched {
  typing: Typing;
  timer?: NodeJS.Timeout;
  /** The last check, which the next waits for, so that an older answer never replaces a newer. */
  checked: Promise<void>;
  published: string;
}

export class Session {
  readonly editor: Editor;
  readonly lenses: Lenses;
  readonly capabilities: ClientCapabilities;
  private readonly connection: ProtocolConnection;
  private readonly notifyChanges: boolean;
  private readonly watched = new Map<string, Watched>();
  private reviewer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    connection: ProtocolConnection,
    capabilities: ClientCapabilities,
    options: Required<InitializationOptions>,
  ) {
    this.connection = connection;
    this.capabilities = capabilities;
    this.notifyChanges = options.notifyChanges;
    this.editor = new Editor(options.agent, {
      changed: (isNews) => this.changed(isNews),
      notice: (message) => this.tell(message, MessageType.Warning),
      failed: (error) => this.log(error),
    });
    this.lenses = new Lenses(this.editor);
  }

  /** Opens and closes workspaces to match the folders, now and from now on. */
  async review(): Promise<void> {
    const files = [...this.editor.buffers.values()].map(({ file }) => file);
    await this.editor.workspaces.review(files).catch((error) => this.log(error));
    clearTimeout(this.reviewer);
    if (!this.isClosed) this.reviewer = setTimeout(() => this.review(), REVIEW_MS);
  }

  opened({ uri, languageId, version, text }: TextDocumentItem): void {
    const file = realFileOf(uri);
    if (file === undefined) return;
    this.editor.buffers.set(uri, { file, document: TextDocument.create(uri, languageId, version, text) });
    this.watched.set(uri, { typing: new Typing(text), checked: Promise.resolve(), published: "[]" });
  }

  edited({ textDocument: { uri, version }, contentChanges }: DidChangeTextDocumentParams): void {
    const buffer = this.editor.buffers.get(uri);
    if (buffer) TextDocument.update(buffer.document, contentChanges, version);
    this.checkSoon(uri);
  }

  saving(uri: string): void {
    this.watched.get(uri)?.typing.expectSave();
  }

  saved(uri: string): void {
    const buffer = this.editor.buffers.get(uri);
    if (buffer) this.watched.get(uri)?.typing.noteSave(buffer.document.getText());
    this.changed(true);
  }

  closed(uri: string): void {
    const watched = this.watched.get(uri);
    clearTimeout(watched?.timer);
    if (watched && watched.published !== "[]")
      this.send(() => this.connection.sendNotification(PublishDiagnosticsNotification.type, { uri, diagnostics: [] }));
    this.watched.delete(uri);
    this.editor.buffers.delete(uri);
    this.lenses.forget(uri);
  }

  tell(message: string, type: MessageType = MessageType.Info): void {
    const params = { type, message: withoutLinks(message) };
    this.send(() => this.connection.sendNotification(ShowMessageNotification.type, params));
  }

  log(error: unknown): void {
    const { code, message, hint } = asCosmError(error);
    const text = code === "internal" && error instanceof Error ? `${error.stack}` : `${message}. ${hint}`;
    const params: LogMessageParams = { type: MessageType.Error, message: text };
    this.send(() => this.connection.sendNotification(LogMessageNotification.type, params));
  }

  /** Frees the leases that were taken here. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.reviewer);
    for (const { timer } of this.watched.values()) clearTimeout(timer);
    await Promise.all([...this.watched.values()].map(({ checked }) => checked));
    await this.editor.workspaces.close();
  }

  /** The editor may have gone, or may refuse; neither is this side's to mend. */
  private send(message: () => Promise<unknown>): void {
    if (this.isClosed) return;
    Promise.resolve()
      .then(message)
      .catch(() => {});
  }

  private changed(isNews: boolean): void {
    for (const uri of this.watched.keys()) this.checkSoon(uri);
    if (this.notifyChanges) this.send(() => this.connection.sendNotification(CHANGED));
    if (isNews && this.capabilities.workspace?.codeLens?.refreshSupport)
      this.send(() => this.connection.sendRequest(CodeLensRefreshRequest.type));
  }

  /** A timer that is running is left to run, or steady typing or a busy universe would put the warning off for ever. */
  private checkSoon(uri: string): void {
    const watched = this.watched.get(uri);
    if (!watched || watched.timer || this.isClosed) return;
    watched.timer = setTimeout(() => {
      watched.checked = watched.checked.then(() => {
        watched.timer = undefined;
        return this.check(uri, watched).catch((error) => this.log(error));
      });
    }, TYPING_PAUSE_MS);
  }

  private async check(uri: string, watched: Watched): Promise<void> {
    const file = await this.editor.fileAt(uri);
    const diagnostics = file ? await diagnosticsOf(file, watched.typing) : [];
    const published = JSON.stringify(diagnostics);
    if (published === watched.published || this.watched.get(uri) !== watched) return;
    watched.published = published;
    this.send(() => this.connection.sendNotification(PublishDiagnosticsNotification.type, { uri, diagnostics }));
  }
}
