// The call hierarchy, the symbol that a word stands for, and symbols by name.
import { basename } from "node:path";
import {
  type CallHierarchyIncomingCall,
  type CallHierarchyItem,
  type CallHierarchyOutgoingCall,
  type CancellationToken,
  type Position,
  type Range,
  type SymbolInformation,
  SymbolKind,
} from "vscode-languageserver-protocol";
import { wordsOf } from "../graph/search/words.ts";
import { leafOf } from "../model/code.ts";
import { groupBy, unique } from "../model/collections.ts";
import { asCosmError } from "../model/errors.ts";
import type { Use } from "../universe/exploring/answers.ts";
import { assertWanted, type Editor, type OpenFile, type Subject, subjectIn } from "./editor.ts";
import type { OpenWorkspace } from "./open-workspace.ts";
import type { Target } from "./protocol.ts";
import { holds, placeAt, type Source, wordOf } from "./source.ts";

const MOST_SYMBOLS = 100;

const KINDS: Readonly<Record<string, SymbolKind>> = {
  Function: SymbolKind.Function,
  Method: SymbolKind.Method,
  Class: SymbolKind.Class,
  Struct: SymbolKind.Struct,
  Interface: SymbolKind.Interface,
  Type: SymbolKind.TypeParameter,
  Enum: SymbolKind.Enum,
  Namespace: SymbolKind.Namespace,
  Constant: SymbolKind.Constant,
  Variable: SymbolKind.Variable,
  Test: SymbolKind.Function,
  Table: SymbolKind.Struct,
  Column: SymbolKind.Field,
};

const kindOf = (kind = ""): SymbolKind => KINDS[kind] ?? SymbolKind.File;

async function subjectAt(editor: Editor, workspace: OpenWorkspace, address: string): Promise<Subject> {
  const { path, name } = placeAt(address);
  const file = await editor.fileIn(workspace, path);
  return subjectIn(file, name === "" ? undefined : await file.source.named(name));
}

/** None for a symbol that the universe lacks, as in a deleted file. */
async function usesOf(
  editor: Editor,
  { workspace, address, symbol }: Subject,
  direction: "callers" | "callees",
  token?: CancellationToken,
): Promise<Use[]> {
  if (!symbol) return [];
  try {
    const input = { ...(await editor.query(workspace, token)), symbol: address, all: true };
    const answer = await workspace.universe[direction](input);
    if (answer.symbol.address !== address) return [];
    return "callers" in answer ? answer.callers : answer.callees;
  } catch (error) {
    if (["not_found", "ambiguous"].includes(asCosmError(error).code)) return [];
    throw error;
  }
}

/** The symbol that the word at a position declares or uses. */
export async function mentionAt(
  editor: Editor,
  file: OpenFile,
  position: Position,
  token: CancellationToken,
): Promise<{ subject: Subject; range: Range } | undefined> {
  const { source, workspace } = file;
  const [symbol] = await source.around(position);
  const [subject, name] = [subjectIn(file, symbol), source.nameRangeOf(symbol)];
  if (symbol && holds(name, position)) return { subject, range: name };
  const mention = source.wordsOn(position.line).find(({ range }) => holds(range, position));
  if (!mention) return undefined;
  const uses = (await usesOf(editor, subject, "callees", token)).filter(
    ({ address, lines }) => lines.includes(position.line + 1) && wordOf(placeAt(address).name) === mention.word,
  );
  // With two namesakes on one line, nothing tells which this is.
  const [address, ...others] = unique(uses.map((use) => use.address));
  if (address === undefined || others.length > 0) return undefined;
  return { subject: await subjectAt(editor, workspace, address), range: mention.range };
}

function itemOf({ uri, source, symbol }: Subject, uses: readonly Use[] = []): CallHierarchyItem {
  const isGuess = uses.length > 0 && uses.every(({ confidence }) => confidence === "likely");
  return {
    name: symbol?.qualifiedName ?? basename(source.path),
    kind: kindOf(symbol?.kind),
    detail: isGuess ? `${source.path} (likely)` : source.path,
    uri,
    range: source.rangeOf(symbol),
    selectionRange: source.nameRangeOf(symbol),
    data: { uri, symbol: symbol?.qualifiedName } satisfies Target,
  };
}

/** Off any name, the symbol around the position. */
export async function prepareCalls(
  editor: Editor,
  file: OpenFile,
  position: Position,
  token: CancellationToken,
): Promise<CallHierarchyItem[] | null> {
  const mention = await mentionAt(editor, file, position, token);
  const subject = mention?.subject ?? subjectIn(file, (await file.source.around(position))[0]);
  return subject.symbol ? [itemOf(subject)] : null;
}

function sitesOf(source: Source, uses: readonly Use[], name: string): Range[] {
  return unique(uses.flatMap(({ lines }) => lines))
    .sort((left, right) => left - right)
    .flatMap((line) => source.mentionsOn(line - 1, name));
}

export async function incomingCalls(
  editor: Editor,
  callee: Subject,
  token?: CancellationToken,
): Promise<CallHierarchyIncomingCall[]> {
  const calls: CallHierarchyIncomingCall[] = [];
  for (const [address, uses] of groupBy(await usesOf(editor, callee, "callers", token), (use) => use.address)) {
    const caller = await subjectAt(editor, callee.workspace, address);
    calls.push({ from: itemOf(caller, uses), fromRanges: sitesOf(caller.source, uses, placeAt(callee.address).name) });
  }
  return calls;
}

export async function outgoingCalls(
  editor: Editor,
  caller: Subject,
  token: CancellationToken,
): Promise<CallHierarchyOutgoingCall[]> {
  const calls: CallHierarchyOutgoingCall[] = [];
  for (const [address, uses] of groupBy(await usesOf(editor, caller, "callees", token), (use) => use.address)) {
    const callee = await subjectAt(editor, caller.workspace, address);
    calls.push({ to: itemOf(callee, uses), fromRanges: sitesOf(caller.source, uses, placeAt(address).name) });
  }
  return calls;
}

export async function symbolsNamed(
  editor: Editor,
  query: string,
  token: CancellationToken,
): Promise<SymbolInformation[]> {
  const symbols: SymbolInformation[] = [];
  for (const workspace of wordsOf(query).length === 0 ? [] : editor.workspaces.all()) {
    const asked = { ...(await editor.query(workspace, token)), query, limit: MOST_SYMBOLS, offset: 0 };
    const { results } = await workspace.universe.search({ ...asked, by: "name" });
    assertWanted(token);
    for (const { address, path, kind, line } of results) {
      const [name, { uri, source }] = [address.slice(path.length + 1), await editor.fileIn(workspace, path)];
      const [range = source.codeOn(line - 1)] = source.mentionsOn(line - 1, leafOf(name));
      symbols.push({ name, kind: kindOf(kind), containerName: path, location: { uri, range } });
    }
  }
  return symbols;
}
