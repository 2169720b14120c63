import { type Diagnostic, DiagnosticSeverity, type Range } from "vscode-languageserver-protocol";
import type { OpenFile } from "./editor.ts";
import { leasesIn } from "./marks.ts";
import { placeAt, type Source } from "./source.ts";
import type { Typing } from "./typing.ts";
import { clockTime, oneLine, purposeOf } from "./wording.ts";

function firstChangedLine(before: Source, after: Source): number {
  const [old, fresh] = [before.text.split("\n"), after.text.split("\n")];
  const line = fresh.findIndex((text, at) => text !== old[at]);
  return Math.max(0, line);
}

/** The symbol's name or, where the buffer has lost it or the lease is on the file, the first line that was changed. */
async function rangeOf(file: OpenFile, typing: Typing, name: string): Promise<Range> {
  const { source } = file;
  const symbol = name === "" ? undefined : await source.named(name);
  return symbol ? source.nameRangeOf(symbol) : source.codeOn(firstChangedLine(await typing.baseline(file), source));
}

/** A warning for each lease of another agent's that covers something that the person has changed. */
export async function diagnosticsOf(file: OpenFile, typing: Typing): Promise<Diagnostic[]> {
  await typing.settle(file);
  const held = leasesIn(file)
    .filter(({ agent_id }) => agent_id !== file.workspace.agent)
    .map((lease) => ({ lease, ...placeAt(lease.address) }));
  if (held.length === 0) return [];
  const changed = await typing.changedAmong(
    file,
    held.map(({ name }) => name),
  );
  const diagnostics: Diagnostic[] = [];
  for (const { lease, path, name } of held.filter((one) => changed.includes(one.name))) {
    const until = `until ${clockTime(lease.expires_at)}${purposeOf(lease)}`;
    diagnostics.push({
      range: await rangeOf(file, typing, name),
      severity: DiagnosticSeverity.Warning,
      source: "cosm",
      code: "leased",
      message: `You are changing ${oneLine(name || path)}, which ${oneLine(lease.agent_id)} holds ${until}`,
      data: { address: lease.address, agent: lease.agent_id, intent: lease.intent, expiresAt: lease.expires_at },
    });
  }
  return diagnostics;
}
