// An agent in a host, as hooks see it: events in Claude Code's form, with the tool's own work done in between.
import { join } from "node:path";
import { runHook } from "../hosts/hooks/run.ts";
import type { HostName } from "../hosts/names.ts";
import type { Process } from "../hosts/processes.ts";
import type { Surroundings } from "../hosts/roster.ts";
import type { Seat } from "./repository.ts";

export const surroundings = (env: NodeJS.ProcessEnv = {}, above: Partial<Process>[] = []): Surroundings => ({
  env,
  ancestors: () => above.map((one) => ({ pid: 0, started: "", parent: 0, command: "", ...one })),
});

export async function hook(cwd: string, payload: object | string, host: HostName = "claude", here = surroundings()) {
  const input = Buffer.from(typeof payload === "string" ? payload : JSON.stringify(payload));
  const { answer } = await runHook({ host, input, cwd, here });
  return answer;
}

let calls = 0;

export function agentIn(seat: Seat, session = "one", fields: object = {}, here = surroundings()) {
  const send = (name: string, more: object = {}) =>
    hook(seat.root, { session_id: session, hook_event_name: name, model: "m1", ...fields, ...more }, "claude", here);
  const begin = (tool_name: string, tool_input: object) => {
    const call = { tool_name, tool_input, tool_use_id: `call${++calls}` };
    return { id: call.tool_use_id, before: () => send("PreToolUse", call), after: () => send("PostToolUse", call) };
  };
  /** Gives the refusal, or else what the hook afterwards says. */
  const use = async (tool: string, input: object, effect: () => unknown = () => {}) => {
    const { before, after } = begin(tool, input);
    const answer = await before();
    if (answer.includes('"deny"')) return answer;
    await effect();
    return after();
  };
  const editing = (path: string, from: string, to: string) => ({
    file_path: join(seat.root, path),
    old_string: from,
    new_string: to,
  });
  return {
    send,
    begin,
    use,
    editing,
    prompt: (prompt: string) => send("UserPromptSubmit", { prompt }),
    stop: () => send("agent_id" in fields ? "SubagentStop" : "Stop"),
    sub: (id: string) => agentIn(seat, session, { agent_id: id }, here),
    read: (path: string) => begin("Read", { file_path: path }).after(),
    edit: (path: string, from: string, to: string) =>
      use("Edit", editing(path, from, to), () => seat.type(path, from, to)),
    write: (path: string, content: string) =>
      use("Write", { file_path: path, content }, () => seat.write({ [path]: content })),
  };
}

export const leasesIn = async (seat: Seat) => (await seat.run("lease.list")).leases.map(({ address }) => address);

/** Oldest first, and without the one that began the universe. */
export const revisionsIn = async (seat: Seat) => (await seat.run("log")).revisions.slice(0, -1).reverse();
