// Starting a worker's process, apart from whoever asked for it.
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import type { Worker } from "../model/molecules/shapes.ts";
import { programsOnPath } from "../model/search-path.ts";
import { statOf } from "../workspace/disk.ts";
import type { Budget } from "./budget.ts";
import { startOf, WORKER_MARK } from "./processes.ts";

/** The variable that carries a ticket to its worker. */
export const TICKET = "COSM_FLEET_TICKET";

/** All that a worker is told. */
export interface Ticket {
  root: string;
  molecule: string;
  epoch: number;
  path: string;
  /** The process that is about to claim the molecule for it. */
  claimer: Pick<Worker, "machine" | "pid" | "started">;
  /** The worker keeps to it by itself, so it holds though its runner is gone. */
  budget?: Budget;
}

/** `terminal` is the socket of its tmux server: `tmux -S SOCKET attach`. */
export type Launched = Pick<Worker, "pid" | "started" | "terminal">;

const SOCKET_NAME = /^cosm-mol-[0-9a-f]{8}-\d+-[0-9a-f]{6}$/;

/**
 * Each worker has a tmux server of its own. A server hands on the environment that it was started with, so the
 * caller's reaches the worker with no value on a command line or in a file, and never reaches another's worker.
 */
function inTmux({ molecule, epoch, root }: Ticket, words: string[], env: NodeJS.ProcessEnv): Launched | undefined {
  const [tmux] = programsOnPath("tmux");
  if (!tmux) return undefined;
  const server = ["-L", `cosm-${molecule}-${epoch}-${randomBytes(3).toString("hex")}`, "-f", "/dev/null"];
  const session = ["new-session", "-d", "-s", molecule, "-P", "-F", "#{pane_pid} #{socket_path}"];
  const { stdout } = spawnSync(tmux, [...server, ...session, "--", ...words], { cwd: root, env, encoding: "utf8" });
  const [, pid, terminal] = /^(\d+) (.+)$/m.exec(stdout ?? "") ?? [];
  return pid ? { pid: Number(pid), started: startOf(Number(pid)), terminal } : undefined;
}

/** Where tmux is missing or cannot start, the worker runs without it. */
export async function launchWorker(ticket: Ticket, usesTmux: boolean): Promise<Launched> {
  const args = [createRequire(import.meta.url).resolve("#dist/cosm.js"), "fleet", "worker", ticket.molecule];
  const { TMUX: _server, TMUX_PANE: _pane, ...inherited } = process.env;
  const env = { ...inherited, [TICKET]: JSON.stringify(ticket), [WORKER_MARK]: ticket.path };
  const launched = usesTmux ? inTmux(ticket, [process.execPath, ...args], env) : undefined;
  if (launched) return launched;
  const child = spawn(process.execPath, args, {
    cwd: ticket.root,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  await once(child, "spawn");
  child.unref();
  return { pid: child.pid ?? null, started: startOf(child.pid ?? 0) };
}

/** tmux leaves its socket behind. */
export function removeTerminal(terminal: string | undefined): void {
  if (terminal && SOCKET_NAME.test(basename(terminal)) && statOf(terminal)?.isSocket())
    rmSync(terminal, { force: true });
}
