// Finds a sandbox that works. A program's being installed proves nothing, so each is tried.
import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { remember } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { programsOnPath } from "../../model/search-path.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { containers } from "./container.ts";
import type { Backend } from "./job.ts";
import { makeScratch } from "./scratch.ts";
import { SANDBOX_EXEC, seatbelt } from "./seatbelt.ts";

const native: Backend = {
  name: "native",
  hasMounts: false,
  hasOverlays: false,
  usesImages: false,
  launch: ({ argv, cwd, variables }) => ({ argv: [...argv], cwd, variables }),
};

/** What it printed, if it succeeded. */
async function answerOf(program: string, words: string[]): Promise<string | undefined> {
  const answer = await promisify(execFile)(program, words, { timeout: 20_000 }).catch(() => undefined);
  return answer?.stdout;
}

const systemProgram = (name: string): string | undefined =>
  [`/usr/bin/${name}`, `/bin/${name}`, `/run/current-system/sw/bin/${name}`]
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))[0];

async function findBubblewrap(): Promise<Backend | undefined> {
  const [bwrap] = programsOnPath("bwrap");
  if (!bwrap) return undefined;
  const base = ["--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc"];
  const works = async (more: string[]): Promise<boolean> =>
    (await answerOf(bwrap, [...base, ...more, "/bin/sh", "-c", ":"])) !== undefined;
  // Overlays need bubblewrap 0.11, and a scratch folder whose file system can hold their changes.
  const { folder, remove } = makeScratch();
  const layers = ["upper", "work"].map((name) => mkdtempSync(join(folder, name)));
  const hasOverlays = await works(["--overlay-src", "/usr/bin", "--overlay", ...layers, "/tmp"]).finally(remove);
  if (!hasOverlays && !(await works([]))) return undefined;
  const setpriv = process.getuid?.() === 0 ? systemProgram("setpriv") : undefined;
  return bubblewrap({ bwrap, hasOverlays, setpriv, prlimit: systemProgram("prlimit") });
}

async function findSeatbelt(): Promise<Backend | undefined> {
  const answer = await answerOf(SANDBOX_EXEC, ["-p", "(version 1)(allow default)", "/usr/bin/true"]);
  return answer === undefined ? undefined : seatbelt;
}

async function findEngine(name: "docker" | "podman"): Promise<Backend | undefined> {
  const [program] = programsOnPath(name);
  const format = name === "docker" ? "{{.OSType}} {{.SecurityOptions}}" : "{{.Host.OS}} {{.Host.Security.Rootless}}";
  // A client with no engine may still succeed, but has no system to name.
  const answer = program && (await answerOf(program, ["info", "--format", format]));
  if (!program || !answer?.startsWith("linux")) return undefined;
  const user = `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`;
  return containers({ name, program, user, isRootless: /rootless|true\s*$/.test(answer) });
}

const FINDERS = new Map<string, () => Promise<Backend | undefined>>([
  ["bubblewrap", findBubblewrap],
  ["sandbox-exec", findSeatbelt],
  ["podman", () => findEngine("podman")],
  ["docker", () => findEngine("docker")],
]);

const found = new Map<string, Promise<Backend | undefined>>();

export async function chooseBackend(): Promise<Backend> {
  const wanted = process.env.COSM_SANDBOX;
  if (wanted && !FINDERS.has(wanted))
    throw new CosmError("usage", `COSM_SANDBOX names no sandbox: ${wanted}`, `Use ${[...FINDERS.keys()].join(", ")}.`);
  for (const [name, find] of FINDERS) {
    if (wanted && name !== wanted) continue;
    const key = `${name} ${process.env.PATH}`;
    const backend = await remember(found, key, find);
    if (backend) return backend;
    // An engine may have been started by the next time.
    found.delete(key);
  }
  if (process.env.COSM_ALLOW_NATIVE_SANDBOX === "1") return native;
  throw new CosmError(
    "unverified",
    `No sandbox works on this machine${wanted ? ` (COSM_SANDBOX allows only ${wanted})` : ""}`,
    "Install bubblewrap, or start Docker or Podman. To run the project's code unconfined, set COSM_ALLOW_NATIVE_SANDBOX=1.",
  );
}
