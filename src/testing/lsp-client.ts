// An editor, as far as a language server can tell: the protocol's own client connection, over a pair of streams.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { CHANGED, type Requests } from "../lsp/protocol.ts";
import { serve } from "../lsp/server.ts";

const CAPABILITIES: lsp.ClientCapabilities = {
  textDocument: { hover: { contentFormat: ["markdown"] } },
  workspace: { codeLens: { refreshSupport: true } },
};

export const uriOf = (...parts: string[]) => pathToFileURL(join(...parts)).href;

/** For what the server sends in its own time. */
export const eventually = <Value>(read: () => Value | Promise<Value>) =>
  expect.poll(read, { timeout: 30_000, interval: 25 });

function bufferOf(
  connection: lsp.ProtocolConnection,
  file: string,
  text: string,
  heard: Map<string, lsp.Diagnostic[]>,
) {
  const uri = uriOf(file);
  const textDocument = { uri };
  const document = TextDocument.create(uri, "", 1, text);
  const offsetOf = (piece: string) => {
    expect(document.getText()).toContain(piece);
    return document.getText().indexOf(piece);
  };
  const at = (piece: string) => ({ textDocument, position: document.positionAt(offsetOf(piece)) });
  const change = (one: lsp.TextDocumentContentChangeEvent) => {
    TextDocument.update(document, [one], document.version + 1);
    return connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
      textDocument: { uri, version: document.version },
      contentChanges: [one],
    });
  };
  return {
    uri,
    /** The start of the first place that has this text. */
    at,
    textIn: (range: lsp.Range) => document.getText(range),
    type: (from: string, text: string) =>
      change({ range: { start: at(from).position, end: document.positionAt(offsetOf(from) + from.length) }, text }),
    reload: () => change({ text: readFileSync(file, "utf8") }),
    /** `meanwhile` runs once the file is written, before the server is told so. */
    async save(meanwhile?: () => Promise<unknown>) {
      await connection.sendNotification(lsp.WillSaveTextDocumentNotification.type, { textDocument, reason: 1 });
      writeFileSync(file, document.getText());
      await meanwhile?.();
      return connection.sendNotification(lsp.DidSaveTextDocumentNotification.type, { textDocument });
    },
    close: () => connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument }),
    warnings: () =>
      (heard.get(uri) ?? []).map(
        ({ range, message }) => `${document.getText(range)}: ${`${message}`.replace(/\d\d:\d\d:\d\d/, "TIME")}`,
      ),
    /** The titles over each symbol, by the text that they point at. */
    async lenses() {
      const listed = (await connection.sendRequest(lsp.CodeLensRequest.type, { textDocument })) ?? [];
      const lenses = await Promise.all(
        listed.map((lens) => (lens.command ? lens : connection.sendRequest(lsp.CodeLensResolveRequest.type, lens))),
      );
      const titles = new Map<string, string[]>();
      for (const { range, command } of lenses)
        titles.set(document.getText(range), [...(titles.get(document.getText(range)) ?? []), `${command?.title}`]);
      return Object.fromEntries(titles);
    },
    async hover(piece: string) {
      const hover = await connection.sendRequest(lsp.HoverRequest.type, at(piece));
      return (hover?.contents as lsp.MarkupContent | undefined)?.value;
    },
    actions: async (piece: string, only?: string[], triggerKind?: lsp.CodeActionTriggerKind) =>
      (await connection.sendRequest(lsp.CodeActionRequest.type, {
        textDocument,
        range: { start: at(piece).position, end: at(piece).position },
        context: { diagnostics: [], only, triggerKind },
      })) as lsp.CodeAction[],
  };
}

/** Connects to a server, and initialises it for `folders`. */
export async function connect(
  from: Readable,
  to: Writable,
  folders: string[],
  more: Partial<lsp.InitializeParams> = {},
) {
  const connection = lsp.createProtocolConnection(from, to);
  const diagnostics = new Map<string, lsp.Diagnostic[]>();
  const heard = { messages: [] as string[], logs: [] as string[], refreshes: 0, changes: 0 };
  connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
    diagnostics.set(params.uri, params.diagnostics);
  });
  connection.onNotification(lsp.ShowMessageNotification.type, ({ message }) => void heard.messages.push(message));
  connection.onNotification(lsp.LogMessageNotification.type, ({ message }) => void heard.logs.push(message));
  connection.onNotification(CHANGED, () => void heard.changes++);
  connection.onRequest(lsp.CodeLensRefreshRequest.type, () => void heard.refreshes++);
  connection.listen();
  await connection.sendRequest(lsp.InitializeRequest.type, {
    processId: null,
    rootUri: null,
    capabilities: CAPABILITIES,
    initializationOptions: { notifyChanges: true },
    workspaceFolders: folders.map((folder) => ({ uri: uriOf(folder), name: folder })),
    ...more,
  });
  await connection.sendNotification(lsp.InitializedNotification.type, {});
  const ask = <Method extends keyof Requests>(method: Method, params: Requests[Method][0]) =>
    connection.sendRequest<Requests[Method][1]>(method, params);
  return {
    connection,
    heard,
    ask,
    /** Each lease that the server knows of, as `agent name`. */
    leases: async () =>
      (await ask("cosm/agents", {})).flatMap(({ agents }) =>
        agents.flatMap(({ leases }) => leases.map(({ agent, name }) => `${agent} ${name}`)),
      ),
    run: (command: string, ...given: unknown[]) =>
      connection.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: given }),
    /** As editors do, it drops a BOM. */
    async open(path: string, folder = folders[0]) {
      const file = join(folder, path);
      const text = new TextDecoder().decode(readFileSync(file));
      const textDocument = { uri: uriOf(file), languageId: "", version: 1, text };
      await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
      return bufferOf(connection, file, text, diagnostics);
    },
    async quit() {
      await connection.sendRequest(lsp.ShutdownRequest.type);
      await connection.sendNotification(lsp.ExitNotification.type);
    },
  };
}

/** Dana's editor, with a server in this process. A test fails if the server logs a fault. */
export async function editorOn(folders: string | string[], more?: Partial<lsp.InitializeParams>, agent = "dana") {
  const [input, output, all] = [new PassThrough(), new PassThrough(), [folders].flat()];
  const ended = serve({ input, output, agent, cwd: all[0] });
  const logs: string[][] = [];
  onTestFinished(async () => {
    input.end();
    await ended;
    expect(logs.flat()).toEqual([]);
  });
  const editor = await connect(output, input, all, more);
  logs.push(editor.heard.logs);
  return { ...editor, ended, crash: () => input.end() };
}
