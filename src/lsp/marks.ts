// Where leases lie in a file, and who holds what.
import { compareText, unique } from "../model/collections.ts";
import type { Lease } from "../model/shapes.ts";
import { enclosingSymbols, withMembers } from "../syntax/document.ts";
import type { Editor, OpenFile, Subject } from "./editor.ts";
import type { OpenWorkspace } from "./open-workspace.ts";
import type { LeaseItem, Mark, WorkspaceItem } from "./protocol.ts";
import { placeAt } from "./source.ts";

export function leasesIn({ workspace, source }: OpenFile): Lease[] {
  return workspace.leases.filter(({ address }) => placeAt(address).path === source.path);
}

/** The leases on a subject or on what holds it, innermost first. */
export async function leasesOver(subject: Subject): Promise<Lease[]> {
  const { symbol, source } = subject;
  const document = await source.document();
  const chain = symbol && document ? [symbol, ...enclosingSymbols(document, symbol)] : [];
  const leases = leasesIn(subject);
  return [...chain.map(({ qualifiedName }) => qualifiedName), ""].flatMap((name) =>
    leases.filter(({ address }) => placeAt(address).name === name),
  );
}

/** The leases on a subject or on what it holds. */
export async function leasesInside(subject: Subject): Promise<Lease[]> {
  const { symbol, source } = subject;
  const document = await source.document();
  const names = symbol && document && withMembers(document, symbol).map(({ qualifiedName }) => qualifiedName);
  return leasesIn(subject).filter(({ address }) => names?.includes(placeAt(address).name) ?? true);
}

export function holderOf({ agent }: OpenWorkspace, { agent_id }: Lease): string {
  return agent_id === agent ? "you" : agent_id;
}

async function itemOf({ uri, workspace, source }: OpenFile, lease: Lease): Promise<LeaseItem> {
  const { path, name } = placeAt(lease.address);
  const symbol = name === "" ? undefined : await source.named(name);
  return {
    address: lease.address,
    name: name || path,
    agent: lease.agent_id,
    isYours: lease.agent_id === workspace.agent,
    intent: lease.intent,
    expiresAt: lease.expires_at,
    target: { uri, symbol: name || undefined },
    location: symbol || name === "" ? { uri, range: source.nameRangeOf(symbol) } : undefined,
  };
}

export async function marksIn(file: OpenFile): Promise<Mark[]> {
  const marks: Mark[] = [];
  for (const held of leasesIn(file)) {
    const lease = await itemOf(file, held);
    const symbol = lease.target.symbol === undefined ? undefined : await file.source.named(lease.target.symbol);
    if (lease.location) marks.push({ range: file.source.rangeOf(symbol), lease });
  }
  return marks;
}

/** The person first, then by name: everyone who holds a lease or has revisions to land. */
export async function agentsIn(editor: Editor, workspace: OpenWorkspace): Promise<WorkspaceItem> {
  const leases: LeaseItem[] = [];
  for (const lease of workspace.leases)
    leases.push(await itemOf(await editor.fileIn(workspace, placeAt(lease.address).path), lease));
  const unlanded = (await workspace.universe.branches()).filter(({ parent, ahead }) => parent !== null && ahead > 0);
  const you = workspace.agent;
  const agents = unique([...leases.map(({ agent }) => agent), ...unlanded.map(({ agent_id }) => agent_id)])
    .sort((left, right) => Number(right === you) - Number(left === you) || compareText(left, right))
    .map((agent) => ({
      agent,
      isYou: agent === you,
      leases: leases.filter((lease) => lease.agent === agent),
      branches: unlanded.filter(({ agent_id }) => agent_id === agent).map(({ branch, ahead }) => ({ branch, ahead })),
    }));
  const uri = editor.folders.uriOf(workspace.root);
  return { uri, universe: workspace.info.name, branch: await workspace.branch(), you, agents };
}
