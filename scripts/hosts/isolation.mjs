// Installing a host's real program, and then running this script again where there is only loopback. Linux only.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

function install(folder, { package: name, isPython }) {
  mkdirSync(folder, { recursive: true });
  if (!isPython) return run("npm", "install", "--prefix", folder, "--no-audit", name);
  run("python3", "-m", "venv", join(folder, "python"));
  return run(join(folder, "python/bin/pip"), "install", "--quiet", name);
}

/** Reads the command line, which names one of `programs`. It returns only in the namespace. */
export function isolated(programs, options = {}) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      programs: { type: "string", default: join(tmpdir(), "cosm-host-programs") },
      cosm: { type: "string", default: fileURLToPath(new URL("../../dist/cosm.js", import.meta.url)) },
      inside: { type: "boolean" },
      ...options,
    },
  });
  const [host] = positionals;
  if (!Object.hasOwn(programs, host)) {
    console.error(`Name one of: ${Object.keys(programs).join(", ")}`);
    process.exit(2);
  }
  const program = programs[host];
  const binary = resolve(values.programs, program.isPython ? "python/bin" : "node_modules/.bin", host);
  if (!values.inside) {
    if (!existsSync(binary)) install(values.programs, program);
    const namespace = ["--net", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
    const again = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, ...process.argv.slice(1)];
    const { status, error } = spawnSync("unshare", [...namespace, ...again, "--inside"], { stdio: "inherit" });
    if (error) throw error;
    process.exit(status ?? 1);
  }
  if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("This namespace has more than loopback");
  return { values, cast: { host, program, binary, cosmFile: resolve(values.cosm) } };
}
