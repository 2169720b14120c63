// One agent in one workspace, and what its hooks remember there from one to the next.
import { join } from "node:path";
import { isRegular } from "../../model/files.ts";
import type { Lineage } from "../../model/shapes.ts";
import { bytesOf } from "../../workspace/follow.ts";
import type { Ledger } from "../../workspace/ledger.ts";
import type { Location } from "../../workspace/location.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Notes } from "../notes.ts";

/** A file's bytes, one to a character so that JSON can hold any. Null where there is no file. */
export type Content = string | null;

export const bytesIn = (content: Content): Buffer => Buffer.from(content ?? "", "latin1");
export const contentOf = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");

/** One change that the agent made to a file. */
export interface Step {
  path: string;
  before: Content;
  after: Content;
  /** The symbols that it changed. */
  names: string[];
  /** The addresses of those whose signature it changed. */
  resigned: string[];
  intent?: string;
}

/** A use of a tool that has not been seen to end. The user may yet decline it. */
export interface Attempt {
  id: string;
  isShell?: boolean;
  /** `after` is set where the result could be worked out. `isWhole` is for a tool that gives all of the text. */
  files: (Omit<Step, "after"> & { after?: Content; isWhole?: boolean })[];
}

/** A file as the agent last read it, with the changes that it has made since. */
export interface Reading {
  content: string;
  time: number;
  /** Its later changes, made after someone else's. Merging them in is slow, and seldom needed. */
  later?: Pick<Step, "before" | "after">[];
}

export interface Desk {
  workspace: Workspace;
  agent: string;
  /** Set for a sub-agent. */
  parent?: string;
  lineage: Lineage;
  /** By the id of the call. */
  attempts: Notes<Attempt>;
  /** By the id and the edits: the calls of this turn that are dealt with, since a host may run one hook twice. */
  finished: Notes<true>;
  /** By address: the leases that must last the turn. */
  claims: Notes<true>;
  /** Under one key, and changed only under the workspace's lock: the steps that are not recorded yet. */
  backlog: Notes<Step[]>;
  /** By path. */
  readings: Notes<Reading>;
  /** By address: the leases that its parent gave up for it. */
  loans: Notes<{ address: string; intent: string }>;
}

export type Who = Pick<Desk, "agent" | "parent" | "lineage">;

export const workFolder = ({ stateDir }: Location): string => join(stateDir, "agent-work");

export function deskOf(workspace: Workspace, who: Who): Desk {
  const notes = <Note>(kind: string): Notes<Note> => new Notes(workFolder(workspace.location), kind, who.agent);
  return {
    workspace,
    ...who,
    attempts: notes("attempt"),
    finished: notes("finished"),
    claims: notes("claim"),
    backlog: notes("backlog"),
    readings: notes("reading"),
    loans: notes("loan"),
  };
}

/** What all the agents in the workspace have done, or are about to do, that is not recorded. */
export function stepsInFlight({ workspace }: Desk): Step[] {
  const folder = workFolder(workspace.location);
  const attempted = new Notes<Attempt>(folder, "attempt").all().flatMap(({ files }) => files);
  return [
    ...new Notes<Step[]>(folder, "backlog").all().flat(),
    ...attempted.flatMap(({ after, ...file }) => (after === undefined ? [] : { ...file, after })),
  ];
}

const MOST_BYTES = 16_000_000;

/** As cosm would store it. An ignored file is never read. Undefined for a link, or a file too large to keep copies of. */
export function contentAt(ledger: Ledger, path: string): Content | undefined {
  const found = ledger.file(path).disk && ledger.read(path, MOST_BYTES);
  if (!found) return null;
  return found.bytes && isRegular(found.entry) ? contentOf(found.bytes) : undefined;
}

export async function recordedAt({ workspace }: Desk, ledger: Ledger, path: string): Promise<Content> {
  const { base } = ledger.file(path);
  return base ? contentOf(await bytesOf(workspace.universe, base)) : null;
}
