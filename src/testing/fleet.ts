// Fleets on real universes. Their workers run in the test's process, unless it asks for real ones.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, onTestFinished, vi } from "vitest";
import { done } from "../fleet/done.ts";
import { openFleet } from "../fleet/fleet.ts";
import type { Ticket } from "../fleet/launch.ts";
import { type NucleateOptions, nucleate } from "../fleet/nucleate.ts";
import { startOf } from "../fleet/processes.ts";
import { type TackleOptions, tackle } from "../fleet/tackle.ts";
import { work } from "../fleet/worker.ts";
import { type Files, repository, scratch } from "./repository.ts";
import { PATIENT } from "./server.ts";

/** A step that runs a script. `$NOTES` is a folder outside the project. */
export const shell = (id: string, script: string, more: object = {}) => ({
  id,
  command: ["sh", "-c", script],
  ...more,
});

/** The same, as an agent: it gets its briefing on standard input. */
export const scriptedAgent = (id: string, script: string, more: object = {}) =>
  shell(id, script, { prompt: `Do ${id}`, ...more });

/** In a script: says that it has got there, and waits for `release(name)`. */
export const pause = (name: string) =>
  `touch "$NOTES/at-${name}"; while [ -d "$NOTES" ] && [ ! -e "$NOTES/go-${name}" ]; do sleep 0.05; done`;

export function formulaFile(steps: object[], more: object = {}) {
  return join(scratch({ "task.toml": stringify({ name: "task", ...more, steps }) }), "task.toml");
}

/** Gives workers a state folder and a notes folder that go when the test ends. */
export function fleetHome() {
  const notes = scratch();
  vi.stubEnv("XDG_STATE_HOME", scratch());
  vi.stubEnv("NOTES", notes);
  onTestFinished(() => void vi.unstubAllEnvs());
  return {
    notes,
    noted: (name: string) => readFileSync(join(notes, name), "utf8"),
    reached: (name: string) => expect.poll(() => existsSync(join(notes, `at-${name}`)), PATIENT).toBe(true),
  };
}

export async function fleetAt(root: string, agent = "alice") {
  const fleet = await openFleet(root, agent);
  const stopping = new AbortController();
  const workers: Promise<void>[] = [];
  onTestFinished(async () => {
    stopping.abort();
    await Promise.allSettled(workers);
    await fleet.origin.close();
  });
  const launch = async (ticket: Ticket) => {
    workers.push(work(ticket, { signal: stopping.signal }));
    return { pid: process.pid, started: startOf(process.pid) };
  };
  const read = async (molecule: string) => (await fleet.universe.molecule({ molecule })).molecule;
  /** `ended` gives the molecule once that worker has ended. */
  const start = async (molecule: string, options: Partial<TackleOptions> = {}) => {
    await tackle(fleet, { molecule, launch, ...options });
    const worker = workers.at(-1);
    return { ended: async () => worker?.then(() => read(molecule)) ?? read(molecule) };
  };
  const make = async (steps: object[], more: object = {}, options: Partial<NucleateOptions> = {}) =>
    (await nucleate(fleet, { formula: formulaFile(steps, more), ...options })).molecule;
  const run = async (molecule: string, options?: Partial<TackleOptions>) => (await start(molecule, options)).ended();
  return {
    fleet,
    launch,
    read,
    start,
    make,
    run,
    /** Makes a molecule, and works it to its end. */
    async completed(steps: object[], more?: object) {
      const molecule = await run(await make(steps, more));
      expect(molecule.state, molecule.reason ?? "").toBe("completed");
      return molecule.molecule;
    },
    done: (molecule: string) => done(fleet, { molecule }),
    pathOf: (molecule: string, ...names: string[]) => join(fleet.folder, molecule, ...names),
    textOf: (molecule: string, ...names: string[]) => readFileSync(join(fleet.folder, molecule, ...names), "utf8"),
  };
}

/** A new universe of `files`, with its fleet. */
export async function newFleet(files?: Files) {
  const home = fleetHome();
  const seat = await repository(files);
  return { ...home, seat, ...(await fleetAt(seat.root)) };
}
