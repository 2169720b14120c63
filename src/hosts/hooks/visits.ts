// The workspaces that a session's agents work in during a turn, and leaving each of them when it stops.
import type { Location } from "../../workspace/location.ts";
import { Notes, notesFolder } from "../notes.ts";
import type { Roster, Seat } from "../roster.ts";
import { type Desk, deskOf, type Who } from "./desk.ts";
import type { HookEvent } from "./event.ts";
import { releaseAll, renewAll } from "./leasing.ts";
import { locationOf } from "./paths.ts";

export interface Run {
  event: HookEvent;
  /** The workspace that the agent is in now. */
  home: Location;
  /** The one that it was started in, which stays the same when it changes folder. */
  project: Location;
  roster: Roster;
  seat: Seat;
  who: Who;
}

const visitsOf = ({ project, seat }: Run): Notes<{ agent: string; root: string }> =>
  new Notes(notesFolder(project), "visit", seat.agent);

async function atDesk<Result>(root: string, who: Who, work: (desk: Desk) => Promise<Result>): Promise<Result> {
  const workspace = await (await import("../../workspace/workspace.ts")).Workspace.open(root, who.agent);
  try {
    return await work(deskOf(workspace, who));
  } finally {
    await workspace.close();
  }
}

export function visit(run: Run, root: string, work: (desk: Desk) => Promise<string[]>): Promise<string[]> {
  const { agent } = run.who;
  const key = JSON.stringify([agent, root]);
  if (!visitsOf(run).get(key)) visitsOf(run).put(key, { agent, root });
  return atDesk(root, run.who, async (desk) => {
    await renewAll(desk);
    const notes = await work(desk);
    return [...notes, ...desk.workspace.takeNotices().map(({ message }) => message)];
  });
}

async function leave(run: Run, root: string, who: Who): Promise<string[]> {
  const { roster, event } = run;
  const isParentAtWork =
    event.moment === "stop" && who.parent !== undefined && roster.turns.get(who.parent) !== undefined;
  const notes = await atDesk(root, who, async (desk) => {
    try {
      return await (await import("./after-tool.ts")).recordRest(desk, true);
    } finally {
      await releaseAll(desk, isParentAtWork);
      if (event.moment === "end" || who.parent !== undefined) desk.readings.clear();
    }
  });
  visitsOf(run).delete(JSON.stringify([who.agent, root]));
  return notes;
}

/** A workspace that fails does not keep the leases in the others from ending. */
export async function stop(run: Run, who: Who): Promise<string[]> {
  const roots = visitsOf(run)
    .all()
    .flatMap(({ agent, root }) => (agent === who.agent && locationOf(root)?.root === root ? root : []));
  const notes: string[] = [];
  const failures: unknown[] = [];
  for (const root of new Set([run.home.root, ...roots]))
    await leave(run, root, who).then(
      (some) => notes.push(...some),
      (error) => failures.push(error),
    );
  if (failures.length > 0) throw failures[0];
  run.roster.turns.delete(who.agent);
  return notes;
}

export async function endSession(run: Run): Promise<string[]> {
  const { roster, seat, who } = run;
  const visits = visitsOf(run).all();
  const notes: string[] = [];
  for (const agent of new Set([...visits.map((one) => one.agent), who.agent]))
    notes.push(...(await stop(run, { agent, lineage: roster.turns.get(agent) ?? {} })));
  roster.leave(seat);
  return notes;
}
