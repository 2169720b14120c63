// Loaded with --import. The process kills itself just before its change number KILL_AT to a file or a database.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import Database from "better-sqlite3";

let left = Number(process.env.KILL_AT);

function countCalls(owner, name, isChange = () => true) {
  const real = owner[name];
  owner[name] = function (...parameters) {
    if (isChange(this) && --left === 0) process.kill(process.pid, "SIGKILL");
    return real.apply(this, parameters);
  };
}

for (const name of ["writeFileSync", "linkSync", "renameSync", "rmSync"]) countCalls(fs, name);
syncBuiltinESMExports();

// A save of the workspace's state, or a statement in the middle of each of the universe's transactions. Statements
// are native objects, so the copy of the driver that is bundled in the program makes the same ones.
const LANDMARK = /^(COMMIT|create table "trees"|insert into "(contents|operations|workspaces)")/;
const statements = Object.getPrototypeOf(new Database(":memory:").prepare("select 1"));
countCalls(statements, "run", ({ source }) => LANDMARK.test(source));
