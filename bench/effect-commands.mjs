// On effect: impact against the peer's impact, and an edit against the peer's sync after the same edit.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyCorpus } from "./support/corpora.mjs";
import { bodyOf, editByCommand } from "./support/edits.mjs";
import { medianMs } from "./support/measure.mjs";
import { cosm, peerIn, run } from "./support/programs.mjs";

const FEW_USERS = { path: "BigDecimal.ts", name: "roundTerminal" };
const MANY_USERS = { path: "Predicate.ts", name: "hasProperty" };

async function impactRow(folder, peer, { path, name }, rounds) {
  const impact = cosm(folder, "impact", `${path}#${name}`, "--depth", "2");
  const ms = await medianMs(rounds, {
    ours: () => run(impact),
    peer: () => run(peer("impact", name, "--depth", "2", "--json")),
  });
  const label = `impact of ${name} (${JSON.parse(run(impact)).impact.length} symbols)`;
  return { label, unit: "ms", value: ms.ours, against: ["peer", ms.peer], atMost: 1 / 3 };
}

async function editRow(folder, peer, { path, name }, rounds) {
  const address = `${path}#${name}`;
  const body = bodyOf(folder, address);
  const sync = peer("sync", ".");
  const ms = await medianMs(rounds, {
    ours: (round) => editByCommand(folder, address, body.startingWith(`  void ${round}`)),
    peer: () => {
      writeFileSync(join(sync.cwd, path), readFileSync(join(folder, path)));
      run(sync);
    },
  });
  return { label: `edit of ${name}`, unit: "ms", value: ms.ours, against: ["peer's sync", ms.peer], atMost: 1 / 10 };
}

export async function effectCommands({ quick }) {
  const limit = quick ? { files: 3, including: [FEW_USERS.path, MANY_USERS.path] } : {};
  const { folder } = copyCorpus("effect", limit);
  const peer = peerIn(copyCorpus("effect", limit).folder);
  run(cosm(folder, "init"));
  run(peer("init", "."));
  return [
    await impactRow(folder, peer, FEW_USERS, quick ? 1 : 9),
    await impactRow(folder, peer, MANY_USERS, quick ? 1 : 9),
    await editRow(folder, peer, FEW_USERS, quick ? 1 : 5),
  ];
}
