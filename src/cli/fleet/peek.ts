// `cosm fleet peek`: the fleet on the whole screen.
import { type StdioOptions, spawnSync } from "node:child_process";
import { emitKeypressEvents, type Key } from "node:readline";
import { findFleet, pickId, readSummary } from "../../fleet/folder.ts";
import { livenessOf } from "../../fleet/processes.ts";
import { ensemble, type Member } from "../../fleet/watching/ensemble.ts";
import { pageText, refreshFiles } from "../../fleet/watching/pages.ts";
import { asCosmError, CosmError } from "../../model/errors.ts";
import type { Invocation, Outcome } from "../command.ts";
import { stopSignal } from "../stop-signal.ts";
import { drawn, PAGE_KEYS, type Screen, startsAtEnd } from "./peek-screen.ts";

const REFRESH_MS = 500;
const SCROLL_LINES = 10;
/** The other screen, no cursor, and no wrapping, so that the terminal cuts a long line whatever its characters' widths. */
const [ENTER, LEAVE] = ["\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[?7h\x1b[?25h\x1b[?1049l"];
const MOVES: Record<string, number> = { j: 1, down: 1, k: -1, up: -1 };
const SCROLLS: Record<string, number> = { space: 1, pagedown: 1, u: -1, pageup: -1 };

function takeScreen(isTaken: boolean): void {
  process.stdin.setRawMode(isTaken);
  process.stdin[isTaken ? "resume" : "pause"]();
  process.stdout.write(isTaken ? ENTER : LEAVE);
}

/** It attaches read-only, so that no key, not even Ctrl-C, reaches the worker. Gives why it could not. */
function enterTerminal({ worker, state }: Member): string | undefined {
  if (state !== "running" || !worker || livenessOf(worker) === "dead") return "It has no live worker.";
  if (livenessOf(worker) === "elsewhere") return `Its worker is on ${worker.machine}.`;
  if (!worker.terminal) return "Its worker is not in tmux.";
  const { TMUX: _, ...env } = process.env;
  const commands = [
    ...["q", "C-c"].map((key) => ["bind-key", "-n", key, "detach-client", ";"]),
    ["set-option", "-g", "status-right", "q goes back", ";"],
    ["attach-session", "-r"],
  ];
  takeScreen(false);
  // It draws on the terminal of its input. All that it prints is that it has detached, which would outlast peek.
  const stdio: StdioOptions = ["inherit", "ignore", "inherit"];
  const { status } = spawnSync("tmux", ["-S", worker.terminal, ...commands.flat()], { stdio, env });
  takeScreen(true);
  return status === 0 ? undefined : "Its terminal has closed.";
}

class Peek {
  private readonly invocation: Invocation;
  private readonly folder: string;
  private readonly screen: Screen;
  private lastFrame = "";
  private isRefreshing = false;
  isOver = false;

  constructor(invocation: Invocation, screen: Screen) {
    this.invocation = invocation;
    this.folder = findFleet(invocation.cwd).folder;
    this.screen = screen;
  }

  private get chosen(): Member | undefined {
    return this.screen.fleet.molecules[this.screen.at];
  }

  draw(isForced = false): void {
    const { screen, chosen } = this;
    try {
      screen.text = chosen ? pageText(this.folder, chosen.molecule, screen.page) : "";
    } catch (error) {
      screen.text = asCosmError(error).message;
    }
    const { lines, scrolled } = drawn(screen, process.stdout.columns || 80, process.stdout.rows || 24);
    screen.scrolled = scrolled;
    const frame = lines.map((line, row) => `\x1b[${row + 1}H\x1b[2K${line}`).join("");
    if (!this.isOver && (isForced || frame !== this.lastFrame)) process.stdout.write(frame);
    this.lastFrame = frame;
  }

  /** The choice stays with its molecule when the order changes. A failure is shown, and it is tried again. */
  async refresh(): Promise<void> {
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    const { screen, folder } = this;
    const { cwd, agent } = this.invocation;
    try {
      const fleet = await ensemble(cwd, agent);
      const at = fleet.molecules.findIndex(({ molecule }) => molecule === this.chosen?.molecule);
      Object.assign(screen, { fleet, at: Math.max(0, at) });
      const { chosen } = this;
      if (chosen && (readSummary(folder, chosen.molecule)?.seq ?? 0) < chosen.seq)
        await refreshFiles(folder, chosen.molecule, agent);
    } catch (error) {
      screen.notice = asCosmError(error).message;
    }
    this.isRefreshing = false;
    this.draw();
  }

  press({ name = "" }: Key): void {
    const { screen, chosen } = this;
    const [move, scroll, page] = [MOVES[name], SCROLLS[name], PAGE_KEYS.get(name)];
    screen.notice = undefined;
    if (move) screen.at = Math.max(0, Math.min(screen.at + move, screen.fleet.molecules.length - 1));
    if (move || page) Object.assign(screen, { page: page ?? screen.page, scrolled: 0 });
    if (scroll) screen.scrolled += scroll * SCROLL_LINES * (startsAtEnd(screen.page) ? -1 : 1);
    const refusal = chosen && (name === "p" || name === "return") && enterTerminal(chosen);
    if (refusal) Object.assign(screen, { notice: `${refusal} This is its log.`, page: "log", scrolled: 0 });
    this.draw(true);
  }
}

export async function peek(invocation: Invocation): Promise<Outcome> {
  const { cwd, agent, given, json } = invocation;
  if (json || !process.stdin.isTTY || !process.stdout.isTTY)
    throw new CosmError("usage", "peek needs a terminal, and prints no JSON", "For a list, run: cosm fleet ensemble");
  const fleet = await ensemble(cwd, agent);
  const ids = fleet.molecules.map(({ molecule }) => molecule);
  const at = given.molecule === undefined ? 0 : ids.indexOf(pickId(ids, String(given.molecule)));
  const view = new Peek(invocation, { fleet, at, page: "log", text: "", scrolled: 0 });
  emitKeypressEvents(process.stdin);
  takeScreen(true);
  const timer = setInterval(() => view.refresh(), REFRESH_MS);
  try {
    await new Promise<void>((quit) => {
      stopSignal().addEventListener("abort", () => quit());
      process.stdout.on("resize", () => view.draw(true));
      process.stdin.on("keypress", (_text, key: Key) =>
        key.name === "q" || (key.ctrl && key.name === "c") ? quit() : view.press(key),
      );
      view.draw();
    });
  } finally {
    view.isOver = true;
    clearInterval(timer);
    takeScreen(false);
  }
  return { text: () => "" };
}
