// Runs a command with COSM_TEST_POSTGRES naming a throw-away cluster: node scripts/with-postgres.mjs npm test
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startCluster } from "./postgres-cluster.mjs";

const [command, ...args] = process.argv.slice(2);
if (!command) {
  process.stderr.write("Usage: node scripts/with-postgres.mjs COMMAND [ARGUMENT...]\n");
  process.exit(2);
}

const cluster = await startCluster();
try {
  const child = spawn(command, args, { stdio: "inherit", env: { ...process.env, COSM_TEST_POSTGRES: cluster.url } });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, "exit");
  process.exitCode = code ?? 1;
} finally {
  cluster.stop();
}
