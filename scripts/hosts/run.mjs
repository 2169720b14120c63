// Runs a host's real program against a scripted model, in a network namespace that has only loopback. Linux only.
// Usage: node scripts/hosts/run.mjs claude|codex|gemini [--only WORDS] [--programs DIR] [--cosm FILE] [--events FILE]
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { PROGRAMS } from "./programs.mjs";
import { scenesFor } from "./scenes.mjs";
import { stageIn } from "./stage.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string", default: "" },
    programs: { type: "string", default: join(tmpdir(), "cosm-host-programs") },
    cosm: { type: "string", default: fileURLToPath(new URL("../../dist/cosm.js", import.meta.url)) },
    events: { type: "string" },
    inside: { type: "boolean" },
  },
});
const [host] = positionals;
if (!Object.hasOwn(PROGRAMS, host)) {
  console.error(`Name one of: ${Object.keys(PROGRAMS).join(", ")}`);
  process.exit(2);
}
const program = PROGRAMS[host];
const binary = resolve(values.programs, "node_modules/.bin", host);

if (!values.inside) {
  if (!existsSync(binary)) {
    mkdirSync(values.programs, { recursive: true });
    execFileSync("npm", ["install", "--prefix", values.programs, "--no-audit", program.package], { stdio: "inherit" });
  }
  const namespace = ["--net", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
  const again = [process.execPath, ...process.argv.slice(1), "--inside"];
  const { status, error } = spawnSync(
    "unshare",
    [...namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again],
    {
      stdio: "inherit",
    },
  );
  if (error) throw error;
  process.exit(status ?? 1);
}
if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("This namespace has more than loopback");

for (const [name, scene] of Object.entries(scenesFor(host))) {
  if (!name.includes(values.only)) continue;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cosm-host-")));
  try {
    const stage = stageIn(folder, { host, program, binary, cosmFile: resolve(values.cosm) });
    await scene(stage);
    if (values.events)
      writeFileSync(
        values.events,
        stage
          .events()
          .map((event) => `${JSON.stringify(event)}\n`)
          .join(""),
      );
    console.log(`ok      ${host}: ${name}`);
    rmSync(folder, { recursive: true });
  } catch (error) {
    console.log(`FAILED  ${host}: ${name}, in ${folder}\n${error.stack}`);
    process.exitCode = 1;
  }
}
