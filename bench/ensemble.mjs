// Listing a fleet of 1,000 molecules, against starting Node to do nothing.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./support/folders.mjs";
import { medianMs } from "./support/measure.mjs";
import { bareNode, cosm, run } from "./support/programs.mjs";

export async function ensemble({ quick }) {
  const count = quick ? 20 : 1000;
  const folder = scratchFolder();
  const env = { XDG_STATE_HOME: scratchFolder(), COSM_FLEET_TMUX: "0" };
  const fleet = (...words) => JSON.parse(run({ ...cosm(folder, "fleet", ...words), env }));
  writeFileSync(join(folder, "one.toml"), 'name = "one"\n\n[[steps]]\nid = "one"\ncommand = ["true"]\n');
  run(cosm(folder, "init"));
  const { molecule } = fleet("nucleate", "one.toml");
  fleet("tackle", molecule);
  fleet("wait", molecule);
  // The listing reads only state.json, so one worked molecule's folder is copied under other ids.
  const original = join(folder, ".fleet", molecule);
  const state = readFileSync(join(original, "state.json"), "utf8");
  for (let at = 1; at < count; at++) {
    const id = `mol-${String(at).padStart(8, "0")}`;
    cpSync(original, join(folder, ".fleet", id), { recursive: true });
    writeFileSync(join(folder, ".fleet", id, "state.json"), state.replaceAll(molecule, id));
  }
  const asJson = cosm(folder, "fleet", "ensemble");
  const asText = { ...asJson, argv: asJson.argv.filter((word) => word !== "--json") };
  if (fleet("ensemble").states.completed !== count) throw new Error("Not every molecule was listed");
  const commands = {
    node: bareNode,
    "as a table": asText,
    "with --all": { ...asText, argv: [...asText.argv, "--all"] },
    "as JSON": asJson,
  };
  const timed = Object.entries(commands).map(([name, command]) => [name, () => run(command)]);
  const { node, ...ms } = await medianMs(quick ? 1 : 21, Object.fromEntries(timed));
  return Object.entries(ms).map(([name, value]) => ({
    label: `${count.toLocaleString("en-US")} molecules ${name}`,
    unit: "ms",
    value,
    against: ["node -e 0", node],
    atMost: 4,
  }));
}
