// The guards, for real, under bubblewrap.
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { filesUnder } from "../../testing/folders.ts";
import { type TreeFiles, treeWith } from "../../testing/gate-trees.ts";
import { start } from "../../testing/processes.ts";
import { requireProgram } from "../../testing/programs.ts";
import { scratch } from "../../testing/repository.ts";
import { chooseBackend } from "./backends.ts";
import { runInSandbox } from "./index.ts";
import type { Backend } from "./job.ts";
import { installedIn } from "./lending.ts";
import { type Command, runCommand } from "./run.ts";

beforeEach((context) => void requireProgram(context, "bwrap"));
afterEach(() => vi.unstubAllEnvs());

async function shell(
  text: string,
  files: TreeFiles = {},
  more: Partial<Command> = {},
  features: Partial<Backend> = {},
) {
  return runCommand(
    { ...(await chooseBackend()), ...features },
    { tree: treeWith(files), argv: ["sh", "-c", text], ...more },
  );
}

/** Root's commands run as nobody, who may not read a temporary folder. */
function openFolder(files: Record<string, string>) {
  const folder = scratch(files);
  chmodSync(folder, 0o755);
  return folder;
}

function isRunning(mark: string) {
  const commandOf = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "latin1");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc").some((pid) => commandOf(pid) === `sleep\0${mark}\0`);
}

test("gives the status and both outputs, and 127 for a missing program", async () => {
  const tree = treeWith({ "a b.txt": "one\n" });
  const result = await runInSandbox({ tree, argv: ["sh", "-c", "cat 'a b.txt' >&2; exit 3"] });
  expect(result).toMatchObject({ status: 3, output: "one\n", timedOut: false, sandbox: "bubblewrap" });
  expect((await runInSandbox({ tree, argv: ["no-such-program"] })).status).toBe(127);
});

test("has no capabilities, is not root, and sees no other process", async () => {
  const { output } = await shell(
    `id -u; grep -E 'Cap(Eff|Prm|Bnd)|NoNewPrivs' /proc/self/status; ls -d /proc/${process.pid}`,
  );
  expect(output).toMatch(/^[1-9]\d*\n(Cap\w+:\t0+\n){3}NoNewPrivs:\t1\n.*No such file/);
});

test("cannot reach a server on this machine, but can serve itself", async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const script = `const net = require("net"), port = ${(server.address() as AddressInfo).port};
    const reach = (then) => net.connect(port, "127.0.0.1", () => then("reached")).on("error", () => then("refused"));
    reach((first) => net.createServer().listen(port, "127.0.0.1", () => reach((second) => { console.log(first, second); process.exit(); })));`;
  expect((await shell("node reach.js", { "reach.js": script })).output).toBe("refused reached\n");
});

test("writes only to its copy, and sees nothing of the workspace or beside it", async () => {
  const [workspace, outside] = [
    openFolder({ "a.txt": "mine", ".env": "KEY=made-up", ".cosm/x": "", ".git/x": "" }),
    openFolder({ secret: "made up" }),
  ];
  const text = `ls -A; echo changed > a.txt; cat ${outside}/secret; mkdir -p ${outside}; touch ${outside}/new; touch /new /dev/new`;
  const { output } = await shell(text, { "a.txt": "mine" }, { workspace });
  expect(output).toMatch(/^a\.txt\n.*No such file.*\n(.*Read-only.*\n){2}$/);
  expect([filesUnder(workspace)["a.txt"], readdirSync(outside)]).toEqual(["mine", ["secret"]]);
});

test("hides tracked credentials, and takes the secrets out of settings", async () => {
  const hidden = [".env", "web/.env.local", "deploy/id_rsa", "tls.key", ".aws/config", ".netrc"].map((path) => [
    path,
    "made up",
  ]);
  const files = {
    ...Object.fromEntries(hidden),
    ".env.example": "",
    "key.ts": "",
    ".npmrc": "fund=false\r\n//x.test/:_authToken=made-up\r\n",
  };
  expect((await shell("find . -type f | LC_ALL=C sort; cat .npmrc", files)).output).toBe(
    "./.env.example\n./.npmrc\n./key.ts\nfund=false\r\n",
  );
});

test("passes on only the variables that are listed", async () => {
  vi.stubEnv("SAMPLE_API_KEY", "made-up");
  vi.stubEnv("NODE_OPTIONS", "--title=made-up");
  vi.stubEnv("GOPROXY", "https://user:made-up@proxy.test");
  vi.stubEnv("TZ", "Asia/Tokyo");
  for (const network of [false, true]) {
    const { output } = await shell("env; cat /proc/*/environ", {}, { network });
    expect([output.includes("made-up"), output.includes("TZ=Asia/Tokyo")]).toEqual([false, true]);
  }
});

test("shows toolchains and stores in the home folder, read-only, and none of their credentials", async () => {
  const secrets = [
    ".npmrc",
    ".ssh/id_rsa",
    "notes.txt",
    ".cargo/credentials.toml",
    ".m2/settings.xml",
    ".gradle/gradle.properties",
    ".local/share/keys",
    "sdk/etc/npmrc",
    "sdk/conf/settings.xml",
  ];
  const home = openFolder({
    ...Object.fromEntries(secrets.map((path) => [path, "SECRET"])),
    "sdk/bin/mvn": '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/answer"',
    "sdk/lib/answer": "tool\n",
    ".cargo/bin/cargo": "",
    ".cargo/registry/crate": "crate\n",
    ".local/lib/x": "",
  });
  chmodSync(join(home, "sdk/bin/mvn"), 0o755);
  mkdirSync(join(home, ".local/bin"));
  symlinkSync(join(home, "sdk/bin/mvn"), join(home, ".local/bin/mvn"));
  vi.stubEnv("HOME", home);
  vi.stubEnv("CARGO_HOME", undefined);
  vi.stubEnv("PATH", `${home}:${home}/.local/bin:${home}/.cargo/bin:${process.env.PATH}`);
  const { output } = await shell(
    `mvn; cat ~/.cargo/registry/crate; grep -rl SECRET ${home} ~/.cargo; touch ~/.cargo/registry/x ${home}/sdk/x`,
  );
  expect(output).toMatch(/^tool\ncrate\n(.*Read-only.*\n){2}$/);
});

describe.each([true, false])("with overlays: %s", (wanted) => {
  const features = async () => ({ hasOverlays: wanted && (await chooseBackend()).hasOverlays });

  test("lent packages are read-only, their caches are not, and their links lead to the copy", async () => {
    const files = { "package.json": "{}", "packages/a/index.js": 'module.exports = "candidate";' };
    const workspace = openFolder({
      ...files,
      "packages/a/index.js": 'module.exports = "workspace";',
      "node_modules/dep/index.js": 'module.exports = require("@ours/a");',
      "node_modules/.cache/old": "",
    });
    chmodSync(join(workspace, "node_modules/dep/index.js"), 0o666);
    mkdirSync(join(workspace, "node_modules/@ours"));
    symlinkSync("../../packages/a", join(workspace, "node_modules/@ours/a"));
    symlinkSync(join(workspace, "packages/a"), join(workspace, "node_modules/absolute"));
    const before = filesUnder(workspace);
    const text = `node -p '["dep", "@ours/a", "absolute"].map(require).join()'; cd node_modules; mkdir -p .cache/new; ls .cache; touch dep/index.js`;
    const { output } = await shell(
      text,
      files,
      { workspace, lent: installedIn(workspace, treeWith(files)) },
      await features(),
    );
    expect(output).toMatch(/^candidate,candidate,candidate\nnew\n.*Read-only.*\n$/);
    expect(filesUnder(workspace)).toEqual(before);
  });

  test("what a command does to a build cache is lost", async () => {
    const source = scratch();
    await shell(
      "mkdir ~/.build/a; echo good > ~/.build/a/b",
      {},
      { homeFolders: [{ source, path: ".build", access: "write" }] },
    );
    const homeFolders = [{ source, path: ".build", access: "disposable" } as const];
    const { output } = await shell(
      "cd ~/.build; echo bad >> a/b; touch c; cat a/b",
      {},
      { homeFolders },
      await features(),
    );
    expect([output, filesUnder(source)]).toEqual(["good\nbad\n", { "a/b": "good\n" }]);
  });
});

test("the time limit ends every process, also one that has left its session", async () => {
  const mark = `61.${process.pid}`;
  const result = await shell(`(setsid sleep ${mark} &); sleep ${mark}`, {}, { limits: { timeoutSeconds: 1 } });
  expect(result).toMatchObject({ timedOut: true, status: 137 });
  await expect.poll(() => isRunning(mark)).toBe(false);
});

test("the limits on output, memory and processes hold", async () => {
  const loud = await shell("head -c 8000000 /dev/zero; sleep 60", {}, { limits: { outputMegabytes: 2 } });
  expect([loud.exceeded, loud.output.length]).toEqual(["outputMegabytes", 1024 * 1024]);
  const hungry = "node -e 'const kept = Buffer.alloc(80e6, 1); setTimeout(() => kept, 60000)'";
  expect((await shell(hungry, {}, { limits: { memoryMegabytes: 60 } })).exceeded).toBe("memoryMegabytes");
  const many = await shell("for n in $(seq 30); do sleep 60 & echo $n; done", {}, { limits: { processes: 12 } });
  expect(many.status).not.toBe(0);
  expect(many.output).not.toMatch(/^13$/m);
});

test("an abort ends the command and removes its folders", async () => {
  const [temporary, mark, controller] = [scratch(), `62.${process.pid}`, new AbortController()];
  vi.stubEnv("TMPDIR", temporary);
  const running = shell(`mkdir -p a/b; chmod 0 a; sleep ${mark}`, {}, { signal: controller.signal });
  await expect.poll(() => isRunning(mark), { timeout: 60_000 }).toBe(true);
  controller.abort(new Error("Enough"));
  await expect(running).rejects.toThrow("Enough");
  expect(readdirSync(temporary)).toEqual([]);
  await expect.poll(() => isRunning(mark)).toBe(false);
});

test("when cosm is killed, the command dies and its folders go", async () => {
  const [temporary, mark, built] = [
    scratch(),
    `63.${process.pid}`,
    scratch({ "package.json": '{ "type": "module" }' }),
  ];
  const { build } = await import("vite");
  const lib = { entry: join(import.meta.dirname, "index.ts"), formats: ["es" as const] };
  await build({ configFile: false, logLevel: "silent", build: { ssr: true, lib, outDir: built } });
  const script = `import { runInSandbox } from "${built}/index.js"; await runInSandbox({ tree: { files: [] }, argv: ["sleep", "${mark}"] });`;
  const { kill } = start(temporary, [process.execPath, "--input-type=module", "-e", script], { TMPDIR: temporary });
  await expect.poll(() => isRunning(mark), { timeout: 60_000 }).toBe(true);
  await kill();
  await expect.poll(() => [isRunning(mark), readdirSync(temporary)], { timeout: 60_000 }).toEqual([false, []]);
});
