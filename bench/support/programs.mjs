// The programs under test, each as a command: `{ argv, cwd, env?, input? }`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cache, scratchFolder } from "./folders.mjs";

const PEER = { name: "@colbymchenry/codegraph", version: "1.6.1" };
const COSM = fileURLToPath(new URL("../../dist/cosm.js", import.meta.url));

/** Gives standard output, and throws if the command fails. */
export function run({ argv: [program, ...args], cwd, env, input }) {
  // Extra certificates add about 60 ms to every start of Node, which would flatter each ratio.
  const environment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env };
  return execFileSync(program, args, {
    cwd,
    env: environment,
    input,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });
}

/** Installs an npm package into a folder of the cache, unless it is there, and gives its path. */
export function installed(folderName, { name, version }) {
  const cwd = join(cache, folderName);
  const path = join(cwd, "node_modules", name);
  if (existsSync(path)) return path;
  mkdirSync(cwd, { recursive: true });
  writeFileSync(join(cwd, "package.json"), '{ "private": true }\n');
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", `${name}@${version}`], { cwd });
  return path;
}

export const cosm = (cwd, ...args) => ({ argv: [process.execPath, COSM, "--json", ...args], cwd });

export const bareNode = { argv: [process.execPath, "-e", "0"] };

/** Gives a function that makes the peer's commands, with a home of their own and no use of the network. */
export function peerIn(cwd) {
  const launcher = join(installed("peer", PEER), "npm-shim.js");
  const env = {
    HOME: scratchFolder(),
    DO_NOT_TRACK: "1",
    CODEGRAPH_TELEMETRY: "0",
    CODEGRAPH_NO_UPDATE_CHECK: "1",
    CODEGRAPH_NO_DOWNLOAD: "1",
    CODEGRAPH_NO_DAEMON: "1",
  };
  return (...args) => ({ argv: [process.execPath, launcher, ...args], cwd, env });
}
