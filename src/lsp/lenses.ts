import type { CodeLens, Command } from "vscode-languageserver-protocol";
import type { SymbolKind } from "../model/code.ts";
import { remember } from "../model/collections.ts";
import type { Lease } from "../model/shapes.ts";
import { type Editor, type OpenFile, subjectIn } from "./editor.ts";
import { type FileFacts, factsOf, type SymbolFacts, usersText } from "./file-facts.ts";
import { holderOf, leasesIn } from "./marks.ts";
import { COMMANDS, type Target } from "./protocol.ts";
import { ago, oneLine, purposeOf, subjectOf } from "./wording.ts";

/** They come a line each, by the dozen, and a lens over each would double the file's height. */
const TOO_SMALL: readonly SymbolKind[] = ["Constant", "Variable", "Column"];
const UNCALLED: readonly SymbolKind[] = ["Test", "Namespace"];
const LONGEST_INTENT = 60;

interface LensData {
  shows: "callers" | "history";
  target: Target;
  address: string;
  kind: SymbolKind;
}

function leaseCommand({ workspace }: OpenFile, lease: Lease, target: Target): Command {
  const title = `Leased by ${oneLine(holderOf(workspace, lease))}${purposeOf(lease, LONGEST_INTENT)}`;
  return lease.agent_id === workspace.agent
    ? { title: `${title} (release)`, command: COMMANDS.release, arguments: [target] }
    : { title, command: COMMANDS.history, arguments: [target] };
}

function titleOf({ shows, kind }: LensData, facts: SymbolFacts | undefined): string {
  if (shows === "callers") return facts ? usersText(kind, facts.users) : "Callers";
  if (!facts?.revision) return "Not recorded yet";
  const { agent_id, time, intent } = facts.revision;
  return `${oneLine(agent_id)}, ${ago(time)}: ${subjectOf(intent, LONGEST_INTENT)}`;
}

/** Listing lenses takes no query. The first to be resolved reads the facts of them all. */
export class Lenses {
  private readonly editor: Editor;
  private readonly facts = new Map<string, Promise<FileFacts>>();

  constructor(editor: Editor) {
    this.editor = editor;
  }

  async list(uri: string): Promise<CodeLens[]> {
    this.forget(uri);
    const file = await this.editor.fileAt(uri);
    if (!file) return [];
    const leases = new Map(leasesIn(file).map((lease) => [lease.address, lease]));
    return [undefined, ...(await file.source.symbols())].flatMap((symbol) => {
      const { address } = subjectIn(file, symbol);
      const range = file.source.nameRangeOf(symbol);
      const target = symbol ? { uri, symbol: symbol.qualifiedName, position: range.start } : { uri };
      const lease = leases.get(address);
      const lenses: CodeLens[] = lease ? [{ range, command: leaseCommand(file, lease, target) }] : [];
      if (!symbol || TOO_SMALL.includes(symbol.kind)) return lenses;
      const { kind } = symbol;
      const shown = UNCALLED.includes(kind) ? (["history"] as const) : (["callers", "history"] as const);
      return [
        ...lenses,
        ...shown.map((shows) => ({ range, data: { shows, target, address, kind } satisfies LensData })),
      ];
    });
  }

  async resolve(lens: CodeLens): Promise<CodeLens> {
    const data: LensData | undefined = lens.data;
    if (!data) return lens;
    const facts = await remember(this.facts, data.target.uri, async () => {
      const file = await this.editor.fileAt(data.target.uri);
      return file ? factsOf(file) : new Map();
    });
    const title = titleOf(data, facts.get(data.address));
    return { ...lens, command: { title, command: COMMANDS[data.shows], arguments: [data.target] } };
  }

  forget(uri: string): void {
    this.facts.delete(uri);
  }
}
