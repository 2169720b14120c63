import { type Hover, MarkupKind, type Range } from "vscode-languageserver-protocol";
import { brief } from "../model/text.ts";
import type { Subject } from "./editor.ts";
import { factsOf, usersText } from "./file-facts.ts";
import { holderOf, leasesOver } from "./marks.ts";
import { placeAt } from "./source.ts";
import { ago, asMarkdown, clockTime, oneLine, purposeOf } from "./wording.ts";

/** What a language's own server cannot say of a symbol: its leases, its users and its last change. */
export async function hoverOf(subject: Subject, range: Range, takesMarkdown: boolean): Promise<Hover | null> {
  const { symbol, address, workspace } = subject;
  if (!symbol) return null;
  const facts = (await factsOf(subject)).get(address);
  const leases = (await leasesOver(subject)).map((lease) => {
    const around = lease.address === address ? "" : ` with ${placeAt(lease.address).name || "the whole file"}`;
    return `Leased${around} by ${holderOf(workspace, lease)} until ${clockTime(lease.expires_at)}${purposeOf(lease)}`;
  });
  const last = facts?.revision;
  const by = last && `${last.agent_id}${last.model ? ` (${last.model})` : ""}`;
  const lines = [
    `${address}${facts ? ` · ${usersText(symbol.kind, facts.users)}` : ""}`,
    ...leases,
    last ? `Changed by ${by} ${ago(last.time)} in ${brief(last.revision)}${purposeOf(last)}` : "Not recorded yet",
  ].map((line) => oneLine(line, 600));
  if (!takesMarkdown) return { range, contents: { kind: MarkupKind.PlainText, value: lines.join("\n") } };
  const paragraphs = lines.map(asMarkdown).map((line, at) => (at > 0 && at <= leases.length ? `**${line}**` : line));
  return { range, contents: { kind: MarkupKind.Markdown, value: paragraphs.join("\n\n") } };
}
