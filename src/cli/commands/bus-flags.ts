import type { Flag } from "../command.ts";

export const urlFlag: Flag = {
  flags: "--url <url>",
  help: "the bus: cosmo://, nats:// or kafka://; by default cosmo://127.0.0.1:7070",
  env: "COSM_SYNAPSE",
};

export const namespaceFlag: Flag = {
  flags: "--namespace <name>",
  help: 'only participants in the same one hear each other; by default "default"',
  env: "COSM_NAMESPACE",
};

/** What every command that joins a bus takes. */
export const busFlags: Flag[] = [urlFlag, namespaceFlag];

/** What those flags were given. An empty variable counts as none, and no `url` means the default one. */
export function busOf(given: Record<string, unknown>): { url: string | undefined; namespace: string } {
  return { url: given.url ? String(given.url) : undefined, namespace: String(given.namespace || "default") };
}
