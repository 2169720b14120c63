// The sandbox of macOS. Paths go in as parameters, so that no name can alter the profile.
import type { Backend, Job } from "./job.ts";
import { SYSTEM_FOLDERS } from "./toolchains.ts";

export const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

const SYSTEM = [
  ...SYSTEM_FOLDERS,
  ...["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes", "/Applications/Xcode.app"],
  ...["Apple", "Developer", "Frameworks", "Java"].map((name) => `/Library/${name}`),
  ...["etc/ssl", "etc/hosts", "var/db/timezone", "var/db/dyld", "var/select"].map((name) => `/private/${name}`),
];

const ALWAYS = [
  "(version 1)",
  "(deny default)",
  "(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem)",
  "(allow signal process-info* (target same-sandbox))",
  '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
  '(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))',
  '(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))',
];

const NETWORK = [
  '(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))',
  "(allow system-socket)",
  '(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))',
  '(allow file-read* (literal "/private/var/run/resolv.conf"))',
];

function argumentsFor({ mounts, toolchains, network, argv, variables }: Job): string[] {
  const paths: string[] = [];
  const rule = (action: string, folders: string[]): string[] =>
    folders.map((path) => `(${action} (subpath (param "P${paths.push(path) - 1}")))`);
  const sources = (isWritable: boolean): string[] =>
    mounts.filter(({ access }) => (access === "write") === isWritable).map(({ source }) => source);
  // The last rule that matches is the one that holds.
  const profile = [
    ...ALWAYS,
    ...(network ? NETWORK : []),
    ...rule("allow file-read*", [...SYSTEM, ...toolchains.paths, ...sources(false)]),
    ...rule("deny file-read*", toolchains.hidden),
    ...rule("allow file-read* file-write*", sources(true)),
  ];
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  const parameters = paths.flatMap((path, at) => ["-D", `P${at}=${path}`]);
  return [SANDBOX_EXEC, "-p", profile.join("\n"), ...parameters, "/usr/bin/env", ...assignments, ...argv];
}

export const seatbelt: Backend = {
  name: "sandbox-exec",
  hasMounts: false,
  hasOverlays: false,
  usesImages: false,
  launch: (job) => ({ argv: argumentsFor(job), cwd: job.cwd, variables: {} }),
};
