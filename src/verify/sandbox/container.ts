// Docker and Podman, which take the same arguments but for the user.
import type { Backend, Job, Mount } from "./job.ts";
import { PROXIES } from "./variables.ts";

export interface Engine {
  name: "docker" | "podman";
  program: string;
  /** If so, the container's root is the user, and any other user in it could not write to the copy. */
  isRootless: boolean;
  /** As `uid:gid`. */
  user: string;
}

/** Both would pass on the user's own, which may hold a password. */
const NO_PROXIES = Object.fromEntries(PROXIES.map((name) => [name, ""]));

/** Both read `--mount` as a line of CSV. */
function mountArguments({ source, target, access }: Mount): string[] {
  const fields = ["type=bind", `source=${source}`, `target=${target}`, ...(access === "write" ? [] : ["readonly"])];
  return [
    "--mount",
    fields.map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(","),
  ];
}

function argumentsFor(job: Job, { name, program, isRootless, user }: Engine): string[] {
  const { memoryMegabytes, processes } = job.limits;
  return [
    ...[program, "run", "--rm", "--init", `--name=${job.name}`, "--read-only"],
    ...["--cap-drop=ALL", "--security-opt=no-new-privileges", `--user=${isRootless ? "0:0" : user}`],
    // Under SELinux, it could not read the mounts unless they were labelled anew.
    ...(name === "podman" ? ["--security-opt=label=disable"] : []),
    ...(job.network ? [] : ["--network=none"]),
    ...[`--memory=${memoryMegabytes}m`, `--memory-swap=${memoryMegabytes}m`, `--pids-limit=${processes}`],
    ...job.mounts.flatMap(mountArguments),
    ...Object.entries({ ...NO_PROXIES, ...job.variables }).map(([variable, value]) => `--env=${variable}=${value}`),
    ...[`--workdir=${job.cwd}`, "--entrypoint=", job.image, ...job.argv],
  ];
}

export function containers(engine: Engine): Backend {
  return {
    name: engine.name,
    hasMounts: true,
    hasOverlays: false,
    usesImages: true,
    launch: (job) => ({
      argv: argumentsFor(job, engine),
      // These are the client's, which needs them to find its engine. None reaches the container.
      variables: process.env,
      stop: [engine.program, "rm", "--force", job.name],
    }),
  };
}
