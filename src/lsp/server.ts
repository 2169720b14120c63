// The life of a language server. It is built on the protocol's connection, since the library around that ends the
// process as soon as the editor goes, before any lease could be freed.
import { createRequire } from "node:module";
import type { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import {
  type CancellationToken,
  createProtocolConnection,
  DidChangeTextDocumentNotification,
  DidChangeWorkspaceFoldersNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  ErrorCodes,
  ExitNotification,
  InitializedNotification,
  type InitializeParams,
  InitializeRequest,
  type InitializeResult,
  LSPErrorCodes,
  type ProtocolConnection,
  ResponseError,
  ShutdownRequest,
  WillSaveTextDocumentNotification,
} from "vscode-languageserver-protocol/node";
import * as z from "zod";
import { asCosmError, systemCode } from "../model/errors.ts";
import { useOptimiser } from "../model/optimiser.ts";
import { agentName } from "../operations/agent-name.ts";
import { parseInput } from "../operations/operation.ts";
import { assertWanted } from "./editor.ts";
import { CAPABILITIES, HANDLERS } from "./requests.ts";
import { Session } from "./session.ts";
import { withoutLinks } from "./wording.ts";

const CLIENT_CHECK_MS = 3000;

const optionsSchema = z.object({ agent: z.string().optional(), notifyChanges: z.boolean().default(false) });

export interface ServerOptions {
  input: Readable;
  output: Writable;
  /** The person's name, unless the editor gives one. */
  agent: string;
  /** Served when the editor names no folder. */
  cwd: string;
  clientProcessId?: number;
  signal?: AbortSignal;
}

function isRunning(processId: number): boolean {
  try {
    return process.kill(processId, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function responseErrorOf(error: unknown): ResponseError<unknown> {
  if (error instanceof ResponseError) return error;
  const { code, message, hint, details } = asCosmError(error);
  const status = code === "usage" ? ErrorCodes.InvalidParams : LSPErrorCodes.RequestFailed;
  return new ResponseError(status, withoutLinks(`${message}. ${hint}`), { code, hint, details });
}

class Server {
  private readonly connection: ProtocolConnection;
  private readonly options: ServerOptions;
  private readonly running = new Set<Promise<unknown>>();
  private session?: Session;
  private reviewed?: Promise<void>;
  private closed?: Promise<void>;
  private clientCheck?: NodeJS.Timeout;
  private stop = (): void => {};

  constructor(options: ServerOptions) {
    this.options = options;
    this.connection = createProtocolConnection(options.input, options.output);
  }

  async run(): Promise<boolean> {
    const { connection, options } = this;
    const stopped = new Promise<void>((resolve) => {
      this.stop = resolve;
    });
    connection.onRequest(InitializeRequest.method, (params: InitializeParams) => this.initialize(params));
    connection.onRequest(ShutdownRequest.type, () => this.close());
    connection.onNotification(ExitNotification.type, this.stop);
    connection.onClose(this.stop);
    options.input.once("end", this.stop);
    options.signal?.addEventListener("abort", this.stop);
    for (const [method, handle] of HANDLERS) {
      // A request that has no parameters is given its token alone.
      connection.onRequest(method, (...given: unknown[]) => {
        const [params, token] = given.length > 1 ? given : [undefined, given[0]];
        return this.answer(token as CancellationToken, (session) =>
          handle(session, params as never, token as CancellationToken),
        );
      });
    }
    this.followEditor();
    connection.listen();
    await stopped;
    const wasShutDown = this.closed !== undefined;
    await this.close();
    clearInterval(this.clientCheck);
    connection.dispose();
    return wasShutDown;
  }

  private initialize(params: InitializeParams): InitializeResult | ResponseError<unknown> {
    if (this.session) return new ResponseError(ErrorCodes.InvalidRequest, "The server is initialised already");
    try {
      const given = parseInput({ name: "lsp", input: optionsSchema }, params.initializationOptions ?? {});
      const agent = agentName(given.agent || this.options.agent);
      this.session = new Session(this.connection, params.capabilities ?? {}, { ...given, agent });
    } catch (error) {
      return responseErrorOf(error);
    }
    const folders = params.workspaceFolders?.map(({ uri }) => uri);
    for (const uri of folders ?? [params.rootUri ?? pathToFileURL(this.options.cwd).href])
      this.session.editor.folders.add(uri);
    this.watchClient(this.options.clientProcessId ?? params.processId);
    const { version } = createRequire(import.meta.url)("#package");
    return { capabilities: CAPABILITIES, serverInfo: { name: "cosm", version } };
  }

  /** An editor outside this container has an id that means nothing here. */
  private watchClient(processId: number | null | undefined): void {
    if (!processId || processId < 0 || !isRunning(processId)) return;
    this.clientCheck = setInterval(() => isRunning(processId) || this.stop(), CLIENT_CHECK_MS);
  }

  private followEditor(): void {
    const { connection } = this;
    connection.onNotification(InitializedNotification.type, () => this.review());
    connection.onNotification(DidOpenTextDocumentNotification.type, ({ textDocument }) =>
      this.session?.opened(textDocument),
    );
    connection.onNotification(DidChangeTextDocumentNotification.type, (params) => this.session?.edited(params));
    connection.onNotification(WillSaveTextDocumentNotification.type, ({ textDocument }) =>
      this.session?.saving(textDocument.uri),
    );
    connection.onNotification(DidSaveTextDocumentNotification.type, ({ textDocument }) =>
      this.session?.saved(textDocument.uri),
    );
    connection.onNotification(DidCloseTextDocumentNotification.type, ({ textDocument }) =>
      this.session?.closed(textDocument.uri),
    );
    connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
      for (const { uri } of event.removed) this.session?.editor.folders.remove(uri);
      for (const { uri } of event.added) this.session?.editor.folders.add(uri);
      this.review();
    });
  }

  /** Requests that follow a change of folders wait for it, so that they are answered for the new ones. */
  private review(): void {
    this.reviewed = this.session?.review();
  }

  private async answer(token: CancellationToken, handle: (session: Session) => Promise<unknown>): Promise<unknown> {
    const { session } = this;
    if (!session) throw new ResponseError(ErrorCodes.ServerNotInitialized, "Send initialize first");
    if (this.closed) throw new ResponseError(ErrorCodes.InvalidRequest, "The server has shut down");
    const work = Promise.resolve(this.reviewed).then(() => {
      assertWanted(token);
      return handle(session);
    });
    this.running.add(work);
    try {
      return await work;
    } catch (error) {
      if (!(error instanceof ResponseError) && asCosmError(error).code === "internal") session.log(error);
      throw responseErrorOf(error);
    } finally {
      this.running.delete(work);
    }
  }

  /** After the requests in hand, one of which may be taking a lease. */
  private close(): Promise<void> {
    this.closed ??= Promise.allSettled(this.running).then(() => this.session?.close());
    return this.closed;
  }
}

/** Serves one editor until it goes, and gives whether it asked for a shutdown first. */
export function serve(options: ServerOptions): Promise<boolean> {
  useOptimiser();
  return new Server(options).run();
}
