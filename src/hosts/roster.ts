// Who is at work in a folder. A hook hears the most from its host, and leaves it here for the agent's other two ways
// in: the MCP server, and the commands of its shell.
import type { Lineage } from "../model/shapes.ts";
import { type HostName, sessionAgent } from "./names.ts";
import { Notes } from "./notes.ts";
import { ancestors, isAlive, type Process, type ProcessName, processOf, sameProcess } from "./processes.ts";

/** One session in one of a host's processes. */
export interface Seat {
  host: HostName;
  session: string;
  process?: ProcessName;
  agent: string;
  /** False where only an MCP server has been seen, and the host runs no hook. */
  isHooked: boolean;
  time: number;
}

/** A shell command or an MCP call that an agent is about to make. */
export interface Call {
  id: string;
  agent: string;
  command?: string;
  /** Its tool has returned, though a command may still be running in the background. */
  isOver?: boolean;
  time: number;
}

/** Where a process is. Tests give their own. */
export interface Surroundings {
  env: NodeJS.ProcessEnv;
  ancestors(): Iterable<Process>;
}

export const OWN_SURROUNDINGS: Surroundings = { env: process.env, ancestors };

/** Whether the program, or the script that it runs, is named for the host. A shell that only mentions it is not. */
export function runsHost({ command }: Process, host: HostName): boolean {
  const [program = "", ...rest] = command.split(" ");
  const script = /(node|bun)\w*$/.test(program) ? rest.join(" ").replace(/^(-\S+ )+/, "") : program;
  return new RegExp(`^\\S*(^|/)${host}(-cli/\\S*|[\\w.-]*)( |$)`).test(script);
}

export function hostProcess(host: HostName, here: Surroundings): ProcessName | undefined {
  const nameOf = ({ pid, started }: Process): ProcessName => ({ pid, started });
  const stated = host === "claude" ? processOf(Number(here.env.CLAUDE_PID)) : undefined;
  if (stated) return nameOf(stated);
  // Cursor's hooks and shells come from different processes, and it always names the conversation.
  if (host !== "cursor") for (const one of here.ancestors()) if (runsHost(one, host)) return nameOf(one);
  return undefined;
}

const keyOf = ({ session, process }: Pick<Seat, "session" | "process">): string =>
  JSON.stringify([session, process?.pid, process?.started]);

export class Roster {
  readonly folder: string;
  /** By agent: the lineage of the turn that it is in. */
  readonly turns: Notes<Lineage>;

  constructor(folder: string) {
    this.folder = folder;
    this.turns = new Notes(folder, "turn");
  }

  /** Hooked ones first, then the newest. */
  seats(host: HostName): Seat[] {
    return this.seatNotes(host)
      .all()
      .sort((left, right) => Number(right.isHooked) - Number(left.isHooked) || right.time - left.time);
  }

  /**
   * A session keeps its name when it is resumed, and with it its leases. But one that is resumed while it still runs
   * elsewhere is a second agent. `isNewTurn` makes it the session that its process is now in.
   */
  sit(wanted: Omit<Seat, "agent" | "time">, isNewTurn = false): Seat {
    const { host, session } = wanted;
    const notes = this.seatNotes(host);
    const known = notes.get(keyOf(wanted));
    if (known && !isNewTurn && (known.isHooked || !wanted.isHooked)) return known;
    const name = sessionAgent(host, session);
    const holdsName = ({ agent, process }: Seat): boolean =>
      agent === name && process !== undefined && !sameProcess(process, wanted.process) && isAlive(process);
    const agent = known?.agent ?? (notes.all().some(holdsName) ? sessionAgent(host, keyOf(wanted)) : name);
    const seat = { ...wanted, agent, time: Date.now() };
    notes.put(keyOf(seat), seat);
    return seat;
  }

  leave(seat: Seat): void {
    this.seatNotes(seat.host).delete(keyOf(seat));
    this.calls(seat).clear();
  }

  /** Those of a session's agent and of its sub-agents, by id. */
  calls({ agent }: Pick<Seat, "agent">): Notes<Call> {
    return new Notes(this.folder, "call", agent);
  }

  private seatNotes(host: HostName): Notes<Seat> {
    return new Notes(this.folder, "seat", host);
  }
}
