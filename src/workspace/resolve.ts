// Settling the conflicts that a sync left on disk. It works on the markers as they are now, so hand edits survive.
import { isUtf8 } from "node:buffer";
import { namesAddress } from "../graph/lookup.ts";
import { CosmError } from "../model/errors.ts";
import { isWithin } from "../model/files.ts";
import { sha256 } from "../model/hash.ts";
import { linesOf, someOf } from "../model/text.ts";
import { openDocument, symbolNamed } from "../syntax/document.ts";
import { replaceSymbol } from "../syntax/editing/index.ts";
import { newSyntaxErrors } from "../syntax/new-errors.ts";
import type { FileConflict } from "../universe/requests.ts";
import { openConflicts } from "./conflicts.ts";
import { bytesOf, moveFiles, replace } from "./follow.ts";
import type { Ledger } from "./ledger.ts";
import { type Part, partsOf, type Side, textWith } from "./marked-text.ts";
import { type Caller, finishSync, type Synced } from "./sync.ts";
import type { Workspace } from "./workspace.ts";

export type Choice = Side | { text: string };

/** The indexes of the parts that reach into a symbol when every conflict is read as `side`, and the symbol's place. */
async function partsIn(path: string, parts: readonly Part[], side: Side, name: string): Promise<number[]> {
  const document = await openDocument(path, textWith(parts, side));
  const symbol = document && symbolNamed(document, name);
  let end = 0;
  return parts.flatMap((part, at) => {
    const start = end;
    end += textWith([part], side).length;
    const reaches =
      symbol &&
      (start === end ? start > symbol.start && start <= symbol.end + 2 : start < symbol.end && end > symbol.start);
    return typeof part !== "string" && reaches ? [at] : [];
  });
}

async function settleSymbol(path: string, parts: readonly Part[], name: string, choice: Choice): Promise<string> {
  const [inOurs, inTheirs] = [await partsIn(path, parts, "ours", name), await partsIn(path, parts, "theirs", name)];
  const chosen = new Set([...inOurs, ...inTheirs]);
  if (chosen.size === 0)
    throw new CosmError(
      "not_found",
      `${path} has no markers in ${name}`,
      `Settle the whole file: cosm resolve ${path} --ours`,
    );
  const side = typeof choice === "string" ? choice : inOurs.length > 0 ? "ours" : "theirs";
  const settled = parts.map((part, at) => (chosen.has(at) ? textWith([part], side) : part));
  if (typeof choice === "string") return textWith(settled, "marked");

  // The other conflicts would stop the parser, so the symbol is replaced in a text without them and then spliced in.
  const document = await openDocument(path, textWith(settled, side));
  const symbol = document && symbolNamed(document, name);
  if (!symbol)
    throw new CosmError(
      "not_found",
      `Neither side of ${path} has ${name}`,
      `Give the whole file: cosm resolve ${path} --file NEW`,
    );
  const replaced = await replaceSymbol(document, symbol, choice.text);
  await assertParses(path, document.text, replaced);
  const before = settled.slice(0, Math.min(...chosen));
  const start = symbol.start + textWith(before, "marked").length - textWith(before, side).length;
  const marked = textWith(settled, "marked");
  const source = replaced.slice(symbol.start, replaced.length - (document.text.length - symbol.end));
  return marked.slice(0, start) + source + marked.slice(start + symbol.end - symbol.start);
}

async function assertParses(path: string, before: string, after: string): Promise<void> {
  const document = await openDocument(path, after);
  const [problem] = document ? newSyntaxErrors(await openDocument(path, before), document) : [];
  if (problem)
    throw new CosmError(
      "syntax",
      `Syntax error in ${path} at line ${problem.line}: ${problem.message}`,
      "Nothing was changed. Fix the new text.",
    );
}

async function settle(
  workspace: Workspace,
  ledger: Ledger,
  file: FileConflict,
  name: string | undefined,
  choice: Choice,
): Promise<void> {
  const { path } = file;
  const found = ledger.read(path);
  const base = ledger.facts.merging ? ledger.file(path).base : ledger.file(path).wanted;
  // What is replaced stays in the universe until it is collected.
  if (found?.bytes) await workspace.universe.storeContents({ files: [{ path, bytes: found.bytes }] });
  if (!file.marked && typeof choice === "string") {
    const after = choice === "ours" && !ledger.facts.merging ? found?.entry : file[choice];
    const obstacle = (await moveFiles(ledger, workspace.universe, [{ path, before: found?.entry, after, base }])).get(
      path,
    );
    if (obstacle) throw notWrittenError(path, obstacle);
    return;
  }
  const marked = Buffer.from(found?.bytes ?? []);
  // Latin-1 gives every byte a character of its own, so a file in any other encoding comes back as it was.
  const encoding = isUtf8(marked) ? "utf8" : "latin1";
  const theirs = Buffer.from(await bytesOf(workspace.universe, file.theirs)).toString(encoding);
  const parts = partsOf(path, marked.toString(encoding), theirs);
  let bytes: Uint8Array;
  if (name !== undefined && encoding === "utf8") bytes = Buffer.from(await settleSymbol(path, parts, name, choice));
  else if (typeof choice === "string") bytes = Buffer.from(textWith(parts, choice), encoding);
  else {
    await assertParses(path, textWith(parts, "ours"), choice.text);
    bytes = Buffer.from(choice.text);
  }
  // A marker needs a line of its own, so a last line that had no end was given one.
  const endsInConflict =
    parts.length > 1 &&
    parts.at(-1) === "" &&
    !/^>{7} .*\s*$/.test(linesOf(Buffer.from(bytes).toString("latin1")).at(-1) ?? "");
  if (endsInConflict && typeof choice === "string" && !(await endsLine(workspace, file, choice)))
    bytes = withoutLineEnd(bytes);
  const kind = found?.entry.kind === "executable" ? "executable" : "file";
  const dropped = await replace(ledger, [
    { path, before: found?.entry, after: { kind, hash: sha256(bytes) }, base, bytes },
  ]);
  if (dropped.length > 0) throw notWrittenError(path, "another program saved it meanwhile");
}

async function endsLine({ universe }: Workspace, file: FileConflict, side: Side): Promise<boolean> {
  const last = (await bytesOf(universe, file[side])).at(-1);
  return last === undefined || last === 0x0a || last === 0x0d;
}

function withoutLineEnd(bytes: Uint8Array): Uint8Array {
  return Buffer.from(
    Buffer.from(bytes)
      .toString("latin1")
      .replace(/(\r\n?|\n)$/, ""),
    "latin1",
  );
}

function notWrittenError(path: string, reason: string): CosmError {
  return new CosmError("conflict", `${path} was not written: ${reason}`, "Look at the file, and try again.");
}

/** The conflicts that `target` names: those of a folder or file, or of one symbol. */
function chosenBy(open: readonly FileConflict[], target: string): { file: FileConflict; name?: string }[] {
  const files = open.filter(({ path }) => isWithin(path, target) || path.endsWith(`/${target}`));
  if (files.length > 0) return files.map((file) => ({ file }));
  const symbols = open.flatMap((file) => {
    const addresses = new Set(
      file.conflicts
        .map(({ address }) => address)
        .filter((address) => address !== file.path && namesAddress(target, address)),
    );
    return [...addresses].map((address) => ({ file, name: address.slice(file.path.length + 1) }));
  });
  if (symbols.length === 1) return symbols;
  const candidates = open.flatMap(({ conflicts }) => conflicts.map(({ address }) => address));
  const [code, message] =
    symbols.length > 1
      ? (["ambiguous", `${target} names several conflicts`] as const)
      : (["not_found", `No conflict in ${target}`] as const);
  throw new CosmError(code, message, `The conflicts are in ${someOf(candidates)}`, { candidates });
}

/** Settles the conflicts in `target`. When the last one of a branch's sync is settled, the merge is recorded. */
export function resolveConflicts(
  workspace: Workspace,
  caller: Caller,
  target: string,
  choice: Choice,
): Promise<Synced & { left: string[] }> {
  return workspace.current(async (ledger) => {
    const open = openConflicts(ledger);
    if (open.length === 0 && !ledger.facts.merging)
      throw new CosmError(
        "not_found",
        "No conflicts are marked in this workspace",
        "Run cosm sync first: it marks them.",
      );
    const chosen = open.length > 0 ? chosenBy(open, target) : [];
    if (typeof choice !== "string" && chosen.length > 1)
      throw new CosmError(
        "usage",
        "New text can settle only one file or symbol",
        "Name it: cosm resolve PATH --file NEW",
      );
    for (const { file, name } of chosen) {
      await settle(workspace, ledger, file, name, choice);
      const conflicts = file.conflicts.filter(
        ({ address }) => name !== undefined && address !== `${file.path}#${name}`,
      );
      const rest =
        conflicts.length > 0 ? conflicts : [{ path: file.path, address: file.path, reason: "markers are left" }];
      Object.assign(file, { isResolved: true, conflicts: rest });
      ledger.save();
    }
    const left = openConflicts(ledger).flatMap(({ conflicts }) => conflicts.map(({ address }) => address));
    const receipt = left.length === 0 ? await finishSync(workspace, ledger, caller) : undefined;
    if (left.length === 0) ledger.endSync();
    ledger.save();
    return {
      revision: ledger.facts.revision,
      changed: receipt?.changed ?? false,
      changes: receipt?.changes ?? [],
      warnings: receipt?.warnings ?? [],
      left,
    };
  });
}
