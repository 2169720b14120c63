import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./folders.mjs";
import { run } from "./programs.mjs";

/** Takes the functions in turns, so that a change in the machine's load falls on all alike. The first turn warms up. */
export async function medianMs(rounds, functions) {
  const samples = Object.entries(functions).map(([name, action]) => ({ name, action, times: [] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { action, times } of samples) {
      const began = performance.now();
      await action(round);
      if (round > 0) times.push(performance.now() - began);
    }
  }
  const median = (times) => times.sort((left, right) => left - right)[Math.floor(times.length / 2)];
  return Object.fromEntries(samples.map(({ name, times }) => [name, median(times)]));
}

/** One run's wall time, and the peak resident memory of its largest process. */
export function timeAndPeak(command) {
  const file = join(scratchFolder(), "usage");
  const time = process.platform === "darwin" ? "gtime" : "time";
  run({ ...command, argv: [time, "-f", "%e %M", "-o", file, ...command.argv] });
  const [seconds, kibibytes] = readFileSync(file, "utf8").trim().split(" ").map(Number);
  return { seconds, megabytes: (kibibytes * 1024) / 1e6 };
}

/** Calls `action` again and again for a while, and gives how long each call took. */
export async function repeatFor(seconds, action) {
  const timesMs = [];
  for (const end = performance.now() + seconds * 1000; performance.now() < end; ) {
    const began = performance.now();
    await action(timesMs.length);
    timesMs.push(performance.now() - began);
  }
  return timesMs;
}
