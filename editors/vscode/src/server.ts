import { type Disposable, EventEmitter, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient, type Middleware, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { CHANGED, type Requests } from "../../../src/lsp/protocol.ts";
import { Turns } from "../../../src/model/turns.ts";
import { serverOf } from "./program.ts";

/** Long enough for a server across a network to free its leases. */
const STOP_PATIENCE_MS = 4000;

/** The running `cosm lsp`, if there is one. */
export class Server implements Disposable {
  private readonly changes = new EventEmitter<void>();
  /** Anything that the server was asked may have another answer now. */
  readonly onChange = this.changes.event;
  private readonly output: LogOutputChannel = window.createOutputChannel("cosm", { log: true });
  private readonly middleware: Middleware;
  private readonly turns = new Turns();
  private client?: LanguageClient;

  constructor(middleware: Middleware) {
    this.middleware = middleware;
  }

  get isRunning(): boolean {
    return this.client?.state === State.Running;
  }

  /** Starts it anew from the settings. Gives false if the program is not to be found. */
  async restart(): Promise<boolean> {
    const endTurn = await this.turns.take();
    try {
      await this.stop();
      const settings = workspace.getConfiguration("cosm");
      const program = serverOf(settings.get("path", ""));
      if (!program) return false;
      this.client = new LanguageClient("cosm", "cosm", program, {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { agent: settings.get("agent", ""), notifyChanges: true },
        outputChannel: this.output,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: this.middleware,
      });
      this.client.onNotification(CHANGED, () => this.changes.fire());
      this.client.onDidChangeState(() => this.changes.fire());
      // The client reports a failure to start by itself.
      await this.client.start().catch(() => {});
      return true;
    } finally {
      endTurn();
      this.changes.fire();
    }
  }

  async stop(): Promise<void> {
    const { client, isRunning } = this;
    this.client = undefined;
    if (isRunning) await client?.dispose(STOP_PATIENCE_MS).catch((error) => this.log(error));
  }

  ask<Method extends keyof Requests>(method: Method, params: Requests[Method][0]): Promise<Requests[Method][1]> {
    return this.running().sendRequest(method, params);
  }

  run(command: string, argument: object): Promise<unknown> {
    return this.running().sendRequest("workspace/executeCommand", { command, arguments: [argument] });
  }

  log(error: unknown): void {
    this.output.error(error instanceof Error ? error : String(error));
  }

  dispose(): void {
    this.changes.dispose();
    this.output.dispose();
  }

  private running(): LanguageClient {
    if (this.client && this.isRunning) return this.client;
    throw new Error("cosm is not running. See the cosm view.");
  }
}
