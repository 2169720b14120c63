// A throw-away PostgreSQL cluster on loopback, from the programs that are installed.
import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";

const DEBIAN = "/usr/lib/postgresql";

/** The folder that has `initdb` and its fellows, if any does. Debian keeps it off the path. */
function postgresPrograms() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((left, right) => right - left) : [];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...versions.map((one) => join(DEBIAN, one, "bin"))];
  const initdb = folders.map((folder) => join(folder, "initdb")).find(existsSync);
  return initdb && dirname(realpathSync(initdb));
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** PostgreSQL refuses to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" })));
  return { uid, gid };
}

export async function startCluster() {
  const programs = postgresPrograms();
  if (!programs) throw new Error("PostgreSQL is not installed: initdb is not on the path");
  const folder = mkdtempSync(join(tmpdir(), "cosm-postgres-"));
  const options = { ...owner(), cwd: folder, env: { ...process.env, PGDATA: join(folder, "data"), LC_ALL: "C" } };
  const run = (program, ...args) => promisify(execFile)(join(programs, program), args, options);
  const [port, password] = [await freePort(), randomBytes(12).toString("hex")];
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = () => run("pg_ctl", "start", "--wait", "--log", "log", "-o", settings);
  const stop = () => {
    try {
      if (existsSync(join(folder, "data", "postmaster.pid")))
        execFileSync(join(programs, "pg_ctl"), ["stop", "--mode", "immediate"], { ...options, stdio: "ignore" });
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
  process.on("exit", stop);
  try {
    writeFileSync(join(folder, "password"), password, { mode: 0o644 });
    if (options.uid) chownSync(folder, options.uid, options.gid);
    await run("initdb", "-U", "cosm", "--pwfile", "password", "-A", "scram-sha-256", "-E", "UTF8", "--no-sync");
    await start();
  } catch (error) {
    stop();
    throw error;
  }
  return {
    url: `postgres://cosm:${password}@127.0.0.1:${port}/postgres`,
    programs,
    /** Ends every process at once, as a crash does, and starts again from the write-ahead log. */
    async crash() {
      await run("pg_ctl", "stop", "--mode", "immediate");
      await start();
    },
    stop,
  };
}
