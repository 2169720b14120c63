// What the server offers, and the handler of each request.
import {
  CallHierarchyIncomingCallsRequest,
  CallHierarchyOutgoingCallsRequest,
  CallHierarchyPrepareRequest,
  type CancellationToken,
  CodeActionRequest,
  CodeActionTriggerKind,
  CodeLensRequest,
  CodeLensResolveRequest,
  ExecuteCommandRequest,
  HoverRequest,
  MarkupKind,
  type RequestType,
  type ServerCapabilities,
  TextDocumentSyncKind,
  WorkspaceSymbolRequest,
} from "vscode-languageserver-protocol";
import * as z from "zod";
import { parseInput } from "../operations/operation.ts";
import { ACTION_KIND, actionsAt, runCommand, targetSchema } from "./actions.ts";
import { incomingCalls, mentionAt, outgoingCalls, prepareCalls, symbolsNamed } from "./calls.ts";
import { historyOf, pastSource } from "./history.ts";
import { hoverOf } from "./hover.ts";
import { agentsIn, marksIn } from "./marks.ts";
import { COMMANDS, type Requests } from "./protocol.ts";
import type { Session } from "./session.ts";

export const CAPABILITIES: ServerCapabilities = {
  positionEncoding: "utf-16",
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, willSave: true, save: true },
  codeLensProvider: { resolveProvider: true },
  hoverProvider: true,
  callHierarchyProvider: true,
  workspaceSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [ACTION_KIND] },
  executeCommandProvider: { commands: Object.values(COMMANDS) },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

type Handle<Params, Result> = (session: Session, params: Params, token: CancellationToken) => Promise<Result>;
type Handler = [method: string, handle: Handle<never, unknown>];

function standard<Params, Result>(
  { method }: RequestType<Params, Result, unknown>,
  handle: Handle<Params, NoInfer<Result>>,
): Handler {
  return [method, handle];
}

/** No client library checks these requests' parameters, so they are checked here. */
function custom<Method extends keyof Requests>(
  method: Method,
  input: z.ZodType<Requests[Method][0]>,
  handle: Handle<Requests[Method][0], Requests[Method][1]>,
): Handler {
  return [method, (session, given, token) => handle(session, parseInput({ name: "lsp", input }, given ?? {}), token)];
}

const pastVersionSchema = z.object({ uri: z.string(), revision: z.string().min(1), address: z.string() });

export const HANDLERS: ReadonlyMap<string, Handle<never, unknown>> = new Map([
  standard(CodeLensRequest.type, ({ lenses }, { textDocument }) => lenses.list(textDocument.uri)),
  standard(CodeLensResolveRequest.type, ({ lenses }, lens) => lenses.resolve(lens)),
  standard(HoverRequest.type, async ({ editor, capabilities }, { textDocument, position }, token) => {
    const file = await editor.fileAt(textDocument.uri);
    const mention = file && (await mentionAt(editor, file, position, token));
    const takesMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true;
    return mention ? hoverOf(mention.subject, mention.range, takesMarkdown) : null;
  }),
  standard(CallHierarchyPrepareRequest.type, async ({ editor }, { textDocument, position }, token) => {
    const file = await editor.fileAt(textDocument.uri);
    return file ? prepareCalls(editor, file, position, token) : null;
  }),
  standard(CallHierarchyIncomingCallsRequest.type, async ({ editor }, { item }, token) =>
    incomingCalls(editor, await editor.subjectOf(item.data), token),
  ),
  standard(CallHierarchyOutgoingCallsRequest.type, async ({ editor }, { item }, token) =>
    outgoingCalls(editor, await editor.subjectOf(item.data), token),
  ),
  standard(WorkspaceSymbolRequest.type, ({ editor }, { query }, token) => symbolsNamed(editor, query, token)),
  standard(CodeActionRequest.type, async ({ editor }, { textDocument, range, context }) => {
    const isOfKind = context.only?.some((kind) => `${ACTION_KIND}.`.startsWith(`${kind}.`));
    // An editor that asks for a kind by itself is about to run them all, as on saving.
    const isAsked = isOfKind === undefined || (isOfKind && context.triggerKind !== CodeActionTriggerKind.Automatic);
    const file = isAsked ? await editor.fileAt(textDocument.uri) : undefined;
    return file ? actionsAt(file, range.start) : [];
  }),
  standard(ExecuteCommandRequest.type, async (session, params) => {
    const { result, message } = await runCommand(session.editor, params);
    if (message) session.tell(message);
    return result;
  }),

  custom("cosm/agents", z.object({}), ({ editor }) =>
    Promise.all(editor.workspaces.all().map((workspace) => agentsIn(editor, workspace))),
  ),
  custom("cosm/marks", targetSchema, async ({ editor }, { uri }) => {
    const file = await editor.fileAt(uri);
    return file ? marksIn(file) : [];
  }),
  custom("cosm/callers", targetSchema, async ({ editor }, target, token) =>
    incomingCalls(editor, await editor.subjectOf(target), token),
  ),
  custom("cosm/history", targetSchema, async ({ editor }, target) => historyOf(await editor.subjectOf(target))),
  custom("cosm/source", pastVersionSchema, async ({ editor }, version) =>
    pastSource(await editor.requireFile(version.uri), version),
  ),
]);
