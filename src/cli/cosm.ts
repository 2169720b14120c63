#!/usr/bin/env node
// Starts the command line from V8's compiled code. Agents run hundreds of commands, and compiling would be a third of
// each. Node does this by itself only from version 22, and only for the functions that the first run happened to call.
// This file imports nothing, since even importing a module of Node's own costs milliseconds.
const { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { dirname, join } = process.getBuiltinModule("node:path");
const { cachedDataVersionTag, setFlagsFromString } = process.getBuiltinModule("node:v8");
const { Script } = process.getBuiltinModule("node:vm");

const folder = join(dirname(process.getBuiltinModule("node:url").fileURLToPath(import.meta.url)), "cli");
const requireOutside = createRequire(join(folder, "main.cjs"));
const loaded = new Map<string, { exports: unknown }>();

/** The cache only saves time, so nothing that goes wrong with it is an error. */
function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Compiles every function, not only those that run first. The flag is put back before V8 stamps the result with it. */
function compileWhole(source: string, filename: string, cacheFile: string): InstanceType<typeof Script> {
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  // V8 does not check what it is given for damage, so the file must appear whole or not at all.
  const partial = `${cacheFile}.${process.pid}`;
  attempt(() => {
    writeFileSync(partial, script.createCachedData(), { flush: true });
    renameSync(partial, cacheFile);
  });
  rmSync(partial, { force: true });
  return script;
}

function compile(filename: string): InstanceType<typeof Script> {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`;
  const cacheFile = `${filename}.${process.versions.v8}-${process.arch}.cache`;
  const cachedData = attempt(() => readFileSync(cacheFile));
  if (cachedData) return new Script(source, { filename, cachedData });
  const canCache =
    cachedDataVersionTag() === flagsAtStart &&
    process.execArgv.length === 0 &&
    attempt(() => accessSync(folder, constants.W_OK) ?? true);
  return canCache ? compileWhole(source, filename, cacheFile) : new Script(source, { filename });
}

function load(name: string): unknown {
  if (!name.startsWith("./")) return requireOutside(name);
  const filename = join(folder, name);
  let module = loaded.get(filename);
  if (!module) {
    module = { exports: {} };
    loaded.set(filename, module);
    compile(filename).runInThisContext()(module.exports, load, module, filename, folder);
  }
  return module.exports;
}

// Node's own compiled code holds only until a flag changes, so its modules are loaded first.
for (const name of ["child_process", "crypto", "os", "timers/promises", "tty", "zlib"]) process.getBuiltinModule(name);
// In a short command V8's optimising compiler costs more than it saves. Long work turns it back on: see optimiser.ts.
for (const flag of ["--no-opt", "--no-wasm-dynamic-tiering", "--no-wasm-tier-up"]) setFlagsFromString(flag);
// Indexing runs much code a little, in several threads. Inlining it all takes a fifth more processor time than it saves.
setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");
// Starting up makes little garbage, so collecting the young generation at each small step up in size is wasted.
setFlagsFromString("--semi-space-growth-factor=16");
// By default a heap may grow to four times what is in use before it is collected, in each thread that indexes.
setFlagsFromString("--heap-growing-percent=50");
// Code that is compiled under other flags would be of no use to the next command.
const flagsAtStart = cachedDataVersionTag();
load("./main.cjs");
