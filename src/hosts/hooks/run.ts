// One run of a hook, from the host's event to the answer.
import { resolve } from "node:path";
import { groupBy } from "../../model/collections.ts";
import { asCosmError, CosmError } from "../../model/errors.ts";
import { type HostName, subAgent } from "../names.ts";
import { dropOldNotes, notesFolder } from "../notes.ts";
import { hostProcess, OWN_SURROUNDINGS, Roster, type Surroundings } from "../roster.ts";
import { announce, requestIn } from "./calls.ts";
import { type Desk, workFolder } from "./desk.ts";
import type { FileEdit, HookEvent, Tool, Verdict } from "./event.ts";
import { takeOverNamed } from "./leasing.ts";
import { locationOf, pathIn } from "./paths.ts";
import { answerOf, eventOf, parsePayload, senderOf } from "./protocol.ts";
import { filesNamedIn, mayWrite, printsFiles } from "./shell-words.ts";
import { noteTurn } from "./turn.ts";
import { endSession, type Run, stop, visit } from "./visits.ts";

async function onEdits(run: Run, { edits, intent }: Extract<Tool, { type: "edit" }>): Promise<Verdict> {
  const { cwd, moment, callId } = run.event;
  const placed: { root: string; edit: FileEdit }[] = [];
  const forUser: string[] = [];
  for (const edit of edits) {
    const location = locationOf(resolve(cwd, edit.file));
    const file = location && pathIn(location, resolve(cwd, edit.file));
    if (!location || file === undefined) {
      if (moment === "before")
        forUser.push(`${edit.file} is outside the workspace, so it is neither leased nor recorded.`);
      continue;
    }
    const movedTo = edit.type === "patch" && edit.movedTo && pathIn(location, resolve(cwd, edit.movedTo));
    const moved: FileEdit = movedTo === undefined ? edit : { ...edit, ...(movedTo && { movedTo }) };
    const leaves = edit.type === "patch" && edit.movedTo !== undefined && !movedTo;
    placed.push({ root: location.root, edit: leaves ? { type: "delete", file } : { ...moved, file } });
  }
  const forModel: string[] = [];
  for (const [root, group] of groupBy(placed, (one) => one.root)) {
    const here = group.map(({ edit }) => edit);
    const notes = await visit(run, root, async (desk) => {
      if (moment === "before") return (await import("./before-tool.ts")).beforeEdits(desk, callId, here, intent);
      return (await import("./after-tool.ts")).afterEdits(desk, run.event, here, intent);
    });
    forModel.push(...notes);
  }
  return { forModel, forUser };
}

async function noteReadings(desk: Desk, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const { noteReading } = await import("./old-readings.ts");
  await desk.workspace.locked(async (ledger) => {
    for (const path of paths) noteReading(desk, ledger, path);
  });
}

async function onOtherTool(run: Run, tool: Exclude<Tool, { type: "edit" }>): Promise<Verdict> {
  const { event, home, who } = run;
  if (tool.type !== "read") announce(run.roster, run.seat, who.agent, event, tool);
  const files = tool.type === "shell" ? filesNamedIn(tool.command, event.cwd) : [];
  if (tool.type === "read") files.push(resolve(event.cwd, tool.file));
  const location = (tool.type === "read" && locationOf(resolve(event.cwd, tool.file))) || home;
  const paths = files.flatMap((file) => pathIn(location, file) ?? []);
  const forModel = await visit(run, location.root, async (desk) => {
    if (event.moment === "before") {
      const request = tool.type !== "read" && who.parent !== undefined && requestIn(tool);
      if (request) await takeOverNamed(desk, request);
      if (tool.type === "shell" && paths.length > 0 && mayWrite(tool.command))
        await (await import("./before-tool.ts")).beforeShell(desk, event.callId, paths);
      return [];
    }
    const prints = tool.type === "read" || (tool.type === "shell" && printsFiles(tool.command));
    if (prints && !event.hasFailed) await noteReadings(desk, paths);
    if (tool.type !== "shell" || !desk.attempts.get(event.callId)) return [];
    return (await import("./after-tool.ts")).afterShell(desk, event.callId);
  });
  return { forModel };
}

async function respond(event: HookEvent, named: string | undefined, here: Surroundings): Promise<Verdict> {
  const { host, session, moment, tool } = event;
  const files = tool?.type === "edit" ? tool.edits.map(({ file }) => resolve(event.cwd, file)) : [];
  const project = here.env.CLAUDE_PROJECT_DIR ? locationOf(here.env.CLAUDE_PROJECT_DIR) : undefined;
  const home = locationOf(event.cwd) ?? project ?? files.map(locationOf).find(Boolean);
  if (!home) {
    const message = `${event.cwd} is not in a cosm workspace, so edits are neither leased nor recorded. Run cosm init.`;
    return { forUser: files.length > 0 && moment === "before" ? [message] : [] };
  }
  const roster = new Roster(notesFolder(home));
  const seat = roster.sit({ host, session, process: hostProcess(host, here), isHooked: true }, moment === "prompt");
  const agent = named ?? subAgent(seat.agent, event.sub);
  const parent = named === undefined && event.sub !== undefined ? seat.agent : undefined;
  const last = roster.turns.get(agent) ?? {};
  const run = { event, home, project: project ?? home, roster, seat, who: { agent, parent, lineage: last } };
  if (moment === "end") return { forUser: await endSession(run) };
  // Under one given name a sub-agent's stop would end its parent's leases too.
  if (moment === "stop") return named !== undefined && event.sub ? {} : { forUser: await stop(run, run.who) };
  if (!(named !== undefined && event.sub && last.run_id))
    run.who.lineage = await noteTurn(roster, event, agent, parent);
  if (tool) return tool.type === "edit" ? onEdits(run, tool) : onOtherTool(run, tool);
  for (const folder of [roster.folder, workFolder(home)]) dropOldNotes(folder);
  // An interrupted turn has no stop. What it left is recorded as its own, if it can be.
  const leftOver = async (desk: Desk): Promise<string[]> =>
    last.run_id ? (await import("./after-tool.ts")).recordRest({ ...desk, lineage: last }, false) : [];
  return { forModel: await visit(run, home.root, leftOver) };
}

function verdictOn(cause: unknown, event: HookEvent | undefined): Verdict {
  const { code, message, hint, details } = asCosmError(cause);
  if (event?.moment === "before" && (code === "leased" || code === "stale" || details.twin)) {
    const advice =
      code === "leased"
        ? "\nOr work on something else first. Read the file again before you retry, and do not go round this through the shell."
        : "";
    return { refusal: `${message}. Nothing was changed.\n${hint}${advice}` };
  }
  const failure = [`the hook failed, and has blocked nothing. ${message}. ${hint}`];
  return { forUser: failure, forModel: event?.tool?.type === "edit" && event.moment === "after" ? failure : [] };
}

interface HookRequest {
  host: HostName;
  input: Uint8Array;
  cwd: string;
  /** A name that the user gave. */
  named?: string;
  /** Settles when the host should not be kept waiting any longer. */
  deadline?: Promise<unknown>;
  here?: Surroundings;
}

/** Gives what to print. It never throws: whatever goes wrong is told to the user, and the agent goes on. */
export async function runHook(request: HookRequest): Promise<{ answer: string; failure?: CosmError }> {
  const { input, cwd, named, deadline = new Promise(() => {}), here = OWN_SURROUNDINGS } = request;
  let { host } = request;
  let event: HookEvent | undefined;
  try {
    const payload = parsePayload(input);
    host = senderOf(host, payload);
    event = eventOf(host, payload, cwd, named);
    const late = deadline.then((): never => {
      throw new CosmError("busy", "It had no answer in time", "See what is slow: cosm doctor");
    });
    return { answer: answerOf(host, event.name, await Promise.race([respond(event, named, here), late])) };
  } catch (error) {
    const verdict = verdictOn(error, event);
    return {
      answer: answerOf(host, event?.name ?? "", verdict),
      failure: verdict.refusal ? undefined : asCosmError(error),
    };
  }
}
