// The cost of an edit in a universe of 10,000 revisions, against one of 100.
import { openUniverse } from "../dist/index.js";
import { editByCommand, recordStep, smallUniverse, stepEdit } from "./support/edits.mjs";
import { medianMs } from "./support/measure.mjs";

/** "The same cost", with room for the noise between two medians. */
const SAME = 1.2;

async function universeWith(revisions) {
  const folder = await smallUniverse();
  const opened = await openUniverse(folder);
  for (let count = 1; count < revisions; count++) await recordStep(opened.universe, 0, count);
  return { folder, ...opened };
}

export async function history({ quick }) {
  const [few, many] = quick ? [10, 100] : [100, 10_000];
  const [young, old] = [await universeWith(few), await universeWith(many)];
  const compare = async (label, rounds, edit) => {
    const ms = await medianMs(rounds, { young: (round) => edit(young, round), old: (round) => edit(old, round) });
    const at = `${label} at ${many.toLocaleString("en-US")} revisions`;
    return { label: at, unit: "ms", value: ms.old, against: [`at ${few}`, ms.young], atMost: SAME };
  };
  try {
    const direct = await compare("an edit through the library", 31, ({ universe }, round) =>
      recordStep(universe, 0, many + round),
    );
    // These edits wrote no file, and a git checkout takes them in only when asked.
    for (const { run } of [young, old]) await run("sync", {});
    const byCommand = await compare("cosm edit", quick ? 1 : 11, ({ folder }, round) => {
      const { symbol, source } = stepEdit(0, 2 * many + round);
      editByCommand(folder, symbol, source);
    });
    return [direct, byCommand];
  } finally {
    await Promise.all([young.close(), old.close()]);
  }
}
