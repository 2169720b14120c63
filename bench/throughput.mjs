// Durable edits a second through the library, beside the most that SQLite can commit on the same disk.
import { join } from "node:path";
import Database from "better-sqlite3";
import { openUniverse } from "../dist/index.js";
import { recordStep, smallUniverse, stepEdit } from "./support/edits.mjs";
import { scratchFolder } from "./support/folders.mjs";
import { repeatFor } from "./support/measure.mjs";

async function perSecond(seconds, action) {
  const timesMs = await repeatFor(seconds, action);
  return (1000 * timesMs.length) / timesMs.reduce((sum, ms) => sum + ms);
}

async function bareCommits(seconds) {
  const database = new Database(join(scratchFolder(), "bare.db"));
  database.pragma("journal_mode = WAL");
  database.pragma("synchronous = FULL");
  database.exec("CREATE TABLE edits (source TEXT)");
  const insert = database.prepare("INSERT INTO edits VALUES (?)");
  return perSecond(seconds, (count) => insert.run(stepEdit(0, count).source)).finally(() => database.close());
}

/** The rate in the first seconds of a process, while V8 is still compiling, and the rate after four times as long. */
async function edits(seconds, edit) {
  const opened = await openUniverse(await smallUniverse(), { agent: "bench" });
  // The first edit loads the parser.
  await edit(opened, -2);
  let count = 0;
  const rate = (span) => perSecond(span, () => edit(opened, count++));
  const first = await rate(seconds);
  await rate(3 * seconds);
  const later = await rate(seconds);
  await opened.close();
  return { first, later };
}

export async function throughput({ quick }) {
  const seconds = quick ? 0.5 : 5;
  const recorded = await edits(seconds, ({ universe }, count) => recordStep(universe, 0, count));
  const written = await edits(seconds, (opened, count) =>
    opened.run("edit", { ...stepEdit(0, count), intent: "Benchmark" }),
  );
  const unit = "a second";
  return [
    { label: "durable edits, in a new process", unit, value: recorded.first },
    { label: "durable edits, sustained", unit, value: recorded.later, atLeast: 100 },
    {
      label: "beside SQLite alone",
      unit,
      value: recorded.later,
      against: ["bare commits", await bareCommits(seconds)],
    },
    { label: "with the working file written too", unit, value: written.later },
  ];
}
