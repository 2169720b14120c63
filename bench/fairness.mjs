// Eight processes write to one universe as fast as they can, each to its own function of one file.
import { fork } from "node:child_process";
import { smallUniverse } from "./support/edits.mjs";

const WRITERS = 8;
/** Nobody starves: the slowest writer lands at least this share of what the fastest does. */
const FAIR_SHARE = 0.5;

function nextMessage(writer) {
  return new Promise((resolve, reject) => {
    writer.once("message", resolve).once("close", (status) => reject(new Error(`A writer ended with ${status}`)));
  });
}

export async function fairness({ quick }) {
  const folder = await smallUniverse();
  const seconds = quick ? 1 : 10;
  const program = new URL("support/writer.mjs", import.meta.url);
  const writers = Array.from({ length: WRITERS }, (_, step) => fork(program, [folder, String(step)]));
  try {
    await Promise.all(writers.map(nextMessage));
    const began = performance.now();
    for (const writer of writers) writer.send({ seconds });
    const timesMs = await Promise.all(writers.map(nextMessage));
    const counts = timesMs.map((times) => times.length);
    const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
    const total = (1000 * timesMs.flat().length) / (performance.now() - began);
    return [
      { label: "slowest writer", unit: "edits", value: fewest, against: ["fastest", most], atLeast: FAIR_SHARE },
      { label: "longest single edit", unit: "ms", value: Math.max(...timesMs.flat()) },
      { label: `all ${WRITERS} together`, unit: "edits a second", value: total },
    ];
  } finally {
    for (const writer of writers) writer.kill();
  }
}
