import type { ChildProcess } from "node:child_process";
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { Backend, Job, Launch, Mount } from "./job.ts";
import { SYSTEM_FOLDERS } from "./toolchains.ts";

const NOBODY = 65534;

/** The rest of /etc may hold passwords, in a package manager's settings for one. */
const PUBLIC_SETTINGS =
  /^(alternatives|ld\.so\..*|ld-musl.*|ca-certificates|crypto-policies|java.*|python[\d.]*|localtime|timezone|passwd|group|hosts|nsswitch\.conf|os-release|fonts|protocols|services|mime\.types)$/;
const PUBLIC_PARTS = [
  "ssl/certs",
  "ssl/cert.pem",
  "ssl/openssl.cnf",
  "pki/ca-trust",
  "pki/tls/certs",
  "pki/java",
  "maven/m2.conf",
  "maven/logging",
];

const ISOLATION = [
  ...["user", "pid", "ipc", "uts", "cgroup-try"].map((namespace) => `--unshare-${namespace}`),
  ...["--hostname", "sandbox", "--new-session", "--die-with-parent", "--cap-drop", "ALL"],
];

// The kernel holds root to no limit on processes, and lets it read root's files without any capability. So a command
// of root's runs as nobody, which takes these three capabilities until setpriv has dropped them.
const BEFORE_LEAVING_ROOT = [
  ...["SETUID", "SETGID", "SETPCAP"].flatMap((name) => ["--cap-add", `CAP_${name}`]),
  ...["--info-fd", "3", "--userns-block-fd", "4"],
];
const LEAVE_ROOT = [
  `--reuid=${NOBODY}`,
  `--regid=${NOBODY}`,
  "--clear-groups",
  "--inh-caps=-all",
  "--bounding-set=-all",
];

interface BubblewrapSetup {
  bwrap: string;
  prlimit?: string;
  /** Given only for root. */
  setpriv?: string;
  hasOverlays: boolean;
}

export function bubblewrap(setup: BubblewrapSetup): Backend {
  return {
    name: "bubblewrap",
    hasMounts: true,
    hasOverlays: setup.hasOverlays,
    usesImages: false,
    userId: setup.setpriv ? NOBODY : undefined,
    launch: (job) => launch(job, setup),
  };
}

function launch(job: Job, { bwrap, prlimit, setpriv }: BubblewrapSetup): Launch {
  const settings = [...readdirSync("/etc").filter((name) => PUBLIC_SETTINGS.test(name)), ...PUBLIC_PARTS];
  if (job.network) settings.push("resolv.conf");
  const shown = [...SYSTEM_FOLDERS, ...settings.map((name) => `/etc/${name}`)];
  const [temporary, others] = [job.mounts.filter(isTemporary), job.mounts.filter((mount) => !isTemporary(mount))];
  const argv = [
    bwrap,
    ...ISOLATION,
    ...(job.network ? [] : ["--unshare-net"]),
    ...(setpriv ? BEFORE_LEAVING_ROOT : []),
    ...["--proc", "/proc", "--dev", "/dev"],
    // In memory, /dev/shm would be a way round the limit on that.
    ...temporary.flatMap(({ source }) => ["--bind", source, "/tmp", "--bind", source, "/dev/shm"]),
    ...[...shown, ...job.toolchains.paths].flatMap((path) => [...parentsOf(path), "--ro-bind-try", path, path]),
    ...others.flatMap((mount) => [...parentsOf(mount.target), ...mountArguments(mount)]),
    ...job.toolchains.hidden.flatMap((path, at) => [
      "--ro-bind",
      blankFor(path, join(job.scratch, `blank-${at}`)),
      path,
    ]),
    ...["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", job.cwd],
    // Variables are set here, since the likes of LD_PRELOAD must not act on bwrap itself.
    ...Object.entries(job.variables).flatMap(([name, value]) => ["--setenv", name, value]),
    "--",
    ...(setpriv ? [setpriv, ...LEAVE_ROOT] : []),
    ...(prlimit ? [prlimit, `--nproc=${job.limits.processes}`, "--core=0"] : []),
    ...job.argv,
  ];
  return { argv, variables: {}, handshake: setpriv ? mapUsers : undefined };
}

const isTemporary = ({ target }: Mount): boolean => target === "/tmp";

/** Left to itself, bwrap may make the folders above a mount private to the user that started it. */
function parentsOf(path: string): string[] {
  const names = path.split("/").slice(1, -1);
  return names.flatMap((_, at) => ["--dir", `/${names.slice(0, at + 1).join("/")}`]);
}

function mountArguments({ source, target, access, beside, changes }: Mount): string[] {
  if (beside) return ["--overlay-src", source, "--overlay-src", beside, "--ro-overlay", target];
  if (changes) return ["--overlay-src", source, "--overlay", changes.upper, changes.work, target];
  return [access === "write" ? "--bind" : "--ro-bind", source, target];
}

function blankFor(hidden: string, blank: string): string {
  if (statSync(hidden).isDirectory()) mkdirSync(blank);
  // Maven refuses an empty file.
  else writeFileSync(blank, basename(hidden) === "settings.xml" ? "<settings/>" : "");
  return blank;
}

/** bwrap names its child on descriptor 3, and waits on 4 until the child's users have been mapped. */
function mapUsers(child: ChildProcess): void {
  const [info, gate] = [child.stdio[3] as Readable, child.stdio[4] as Writable];
  let said = "";
  // If bwrap has gone, its status says so.
  gate.on("error", () => undefined);
  info.on("data", function listen(chunk: Buffer) {
    said += chunk.toString();
    const pid = /"child-pid": *(\d+)\D/.exec(said)?.[1];
    if (!pid) return;
    info.off("data", listen);
    try {
      for (const map of ["uid_map", "gid_map"]) writeFileSync(`/proc/${pid}/${map}`, `0 0 1\n${NOBODY} ${NOBODY} 1\n`);
    } catch {
      // With no map, bwrap fails by itself and says why.
    }
    gate.end("\n");
  });
}
