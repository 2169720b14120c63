// What a back end is asked to run, and what comes of it.
import type { ChildProcess } from "node:child_process";

export interface Limits {
  timeoutSeconds: number;
  memoryMegabytes: number;
  /** Threads count as well, where the kernel does the counting. */
  processes: number;
  outputMegabytes: number;
}

export const DEFAULT_LIMITS: Limits = {
  timeoutSeconds: 600,
  memoryMegabytes: 4096,
  processes: 4096,
  outputMegabytes: 64,
};

/** A folder of this machine, and where the command finds it. */
export interface Mount {
  source: string;
  target: string;
  /** What is written to a `disposable` one is lost when the command ends. */
  access: "read" | "write" | "disposable";
  /** A folder whose entries appear beside those of `source`. Only for a back end with overlays. */
  beside?: string;
  /** Where an overlay keeps what is written to a disposable one. */
  changes?: { upper: string; work: string };
}

/** Programs of this machine, which stay at their own paths. */
export interface Toolchains {
  paths: string[];
  /** Files and folders within those, or within the system's, that must not be read. */
  hidden: string[];

  variables: Record<string, string>;
}

export interface Job {
  /** Unique on this machine. */
  name: string;
  argv: readonly string[];
  cwd: string;
  variables: Record<string, string>;
  /** Outer ones first. */
  mounts: Mount[];
  toolchains: Toolchains;
  network: boolean;
  limits: Limits;
  image: string;
  /** A folder that lasts as long as the job, and that the command does not see. */
  scratch: string;
}

export interface Launch {
  argv: string[];
  cwd?: string;
  variables: NodeJS.ProcessEnv;
  /** Asks for pipes on descriptors 3 and 4, and is called once the process exists. */
  handshake?(child: ChildProcess): void;
  /** A command that ends whatever killing the process would leave running. */
  stop?: string[];
}

export interface Backend {
  name: "bubblewrap" | "sandbox-exec" | "docker" | "podman" | "native";
  /** Whether a folder can appear at another path. If not, links stand in for mounts. */
  hasMounts: boolean;
  hasOverlays: boolean;
  /** Whether programs come from an image instead of from this machine. */
  usesImages: boolean;
  /** Who commands run as, if not as the user. */
  userId?: number;
  launch(job: Job): Launch;
}

export interface SandboxResult {
  /** 127 if there is no such program, and 137 if the command was killed. */
  status: number;
  /** The last megabyte of standard output and error together. */
  output: string;
  timedOut: boolean;
  /** The limit that it was killed for. */
  exceeded?: keyof Limits;
  seconds: number;
  /** The back end's name. */
  sandbox: string;
}
