import { writeFileSync } from "node:fs";
import { openLocalUniverse } from "../universe/local.ts";
import { chainOf, nucleated, recorded, tackled } from "./contract/moves.ts";
import { dump, universeFile, withDatabase } from "./database.ts";
import { repository } from "./repository.ts";

/** Has cosm make a small universe with `files`, a rename, a prompt, a branch and a molecule, and dumps it. */
export async function writeFormatFixture(target: URL, files: Record<string, string | Uint8Array>) {
  const alice = await repository(files);
  await alice.run("rename", { symbol: "tax", name: "levy", lineage: { prompt: "Call it a levy", model: "small" } });
  await alice.run("switch", { branch: "lower", create: true });
  await alice.run("edit", { symbol: "levy", replace: "10", with: "20", intent: "Lower the levy" });
  const events = chainOf([nucleated(), tackled(1), recorded(1, "one")]);
  const file = universeFile(alice.root);
  const universe = await openLocalUniverse(file);
  await universe.importMolecule({ agent: "alice", events }).finally(() => universe.close());
  const emptied = [
    "analyses",
    "index_files",
    "index_symbols",
    "index_edges",
    "index_keys",
    "index_flaws",
    "word_lists",
    "workspaces",
  ];
  withDatabase(file, (database) => {
    for (const table of emptied) database.exec(`delete from ${table}`);
    database.exec("delete from meta where key like 'index.%'");
  });
  // Writing over a released format's fixture would hide the very break that it is there to show.
  writeFileSync(target, dump(file), { flag: "wx" });
}
