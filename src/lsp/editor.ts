// What the editor has open, as cosm names it.
import { join } from "node:path";
import { type CancellationToken, LSPErrorCodes, ResponseError } from "vscode-languageserver-protocol";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { CosmError } from "../model/errors.ts";
import type { OutlineSymbol } from "../syntax/outline.ts";
import { readerOf } from "../syntax/readers.ts";
import type { Query } from "../universe/requests.ts";
import { Folders, pathWithin, realFileOf } from "./folders.ts";
import type { Listener, OpenWorkspace } from "./open-workspace.ts";
import type { Target } from "./protocol.ts";
import type { Source } from "./source.ts";
import { Workspaces } from "./workspaces.ts";

/** A file of a workspace, with the text that the person sees. */
export interface OpenFile {
  uri: string;
  workspace: OpenWorkspace;
  source: Source;
}

/** With no symbol, the file itself. */
export interface Subject extends OpenFile {
  symbol?: OutlineSymbol;
  address: string;
}

export function subjectIn(file: OpenFile, symbol: OutlineSymbol | undefined): Subject {
  const { path } = file.source;
  return { ...file, symbol, address: symbol ? `${path}#${symbol.qualifiedName}` : path };
}

export function assertWanted(token: CancellationToken | undefined): void {
  if (token?.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled");
}

export class Editor {
  readonly folders = new Folders();
  readonly workspaces: Workspaces;
  /** By URI, each with its real path. */
  readonly buffers = new Map<string, { file: string; document: TextDocument }>();

  constructor(agent: string, listener: Listener) {
    this.workspaces = new Workspaces(this.folders, agent, listener);
  }

  /** Undefined for a file that is in no workspace, or is ignored. */
  async fileAt(uri: string): Promise<OpenFile | undefined> {
    const file = realFileOf(uri);
    const workspace = file === undefined ? undefined : await this.workspaces.of(file);
    const path = file && workspace && pathWithin(workspace.root, file);
    if (!workspace || !path || !(await workspace.has(path))) return undefined;
    const buffer = this.buffers.get(uri);
    if (!buffer) return this.fileIn(workspace, path);
    return { uri, workspace, source: await workspace.source(path, buffer.document.getText()) };
  }

  /** For what the person has asked for, where silence would be no answer. */
  async requireFile(uri: string): Promise<OpenFile> {
    const file = await this.fileAt(uri);
    if (file) return file;
    const hint =
      "Save it, check that .gitignore does not cover it, and run cosm init in a folder that the editor has open.";
    throw new CosmError("no_universe", "This file is not in a cosm workspace", hint);
  }

  async fileIn(workspace: OpenWorkspace, path: string): Promise<OpenFile> {
    const file = join(workspace.root, path);
    const { document } = [...this.buffers.values()].find((buffer) => buffer.file === file) ?? {};
    const source = await workspace.source(path, document?.getText());
    return { uri: document?.uri ?? this.folders.uriOf(file), workspace, source };
  }

  /** A name that the file lacks keeps its address: it may have a lease, or a history. */
  async subjectOf({ uri, symbol: name, position }: Target): Promise<Subject> {
    const file = await this.requireFile(uri);
    if (name) return { ...file, symbol: await file.source.named(name), address: `${file.source.path}#${name}` };
    return subjectIn(file, position && (await file.source.around(position))[0]);
  }

  /** The workspace as the person sees it, unsaved text included. */
  async query(workspace: OpenWorkspace, token?: CancellationToken): Promise<Query> {
    const unsaved: Source[] = [];
    for (const { file, document } of this.buffers.values()) {
      const path = pathWithin(workspace.root, file);
      if (!path || !readerOf(path)) continue;
      const source = await workspace.source(path, document.getText());
      if (!source.isSameAs(await workspace.source(path))) unsaved.push(source);
    }
    const query = await workspace.query(unsaved);
    assertWanted(token);
    return query;
  }
}
