// A project that runs as a child process, so that its code can neither stop Genesis nor linger after a restart.
import { type ChildProcess, spawn } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { builtFile } from "./library.ts";

export interface Bus {
  url?: string;
  namespace: string;
}

export interface Child {
  /** The URL of its bus once it is hosting, or undefined if it ended first. */
  readonly ready: Promise<string | undefined>;
  /** Whether it ended well, or was asked to. */
  readonly ended: Promise<boolean>;
  output(): string;
  stop(): Promise<void>;
}

/** What `cosm brain run` sends its parent, if it has a channel to one. It ends when that channel does. */
export interface ReadyMessage {
  brainUrl: string;
}

const KEPT_CHARACTERS = 20_000;
/** Longer than a Dendrite gives running tasks. */
const PATIENCE_MS = 7000;

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing is left of it.
  }
}

export function startChild(root: string, cwd: string, { url, namespace }: Bus): Child {
  const child = spawn(process.execPath, [builtFile("cosm.js"), "brain", "run", root], {
    cwd,
    // A URL may hold a password, and other users can read arguments.
    env: { ...process.env, COSM_SYNAPSE: url ?? "", COSM_NAMESPACE: namespace },
    stdio: ["pipe", "pipe", "pipe", "ipc"],
    detached: true,
  });
  let output = "";
  let isAsked = false;
  const keep = (text: string): void => {
    output = (output + text).slice(-KEPT_CHARACTERS);
  };
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", keep);
  // What it started would otherwise hold its pipes open.
  child.on("error", ({ message }) => keep(`${message}\n`)).once("exit", () => killGroup(child));
  const ended = new Promise<boolean>((resolve) => child.once("close", (status) => resolve(isAsked || status === 0)));
  const ready = new Promise<string | undefined>((resolve) => {
    child.on("message", (message: Partial<ReadyMessage> | null) => message?.brainUrl && resolve(message.brainUrl));
    void ended.then(() => resolve(undefined));
  });
  const stop = async (): Promise<void> => {
    if (!isAsked) child.kill();
    isAsked = true;
    const timer = setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS);
    await ended;
    clearTimeout(timer);
  };
  return { ready, ended, output: () => stripVTControlCharacters(output), stop };
}
