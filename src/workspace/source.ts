import { resolve } from "node:path";
import { isUrl } from "../remote/address.ts";
import type { Universe } from "../universe/universe.ts";
import { Workspace } from "./workspace.ts";

/** What a git remote leads to. */
export interface Source {
  universe: Universe;
  /** Undefined for one that was named by its URL. */
  workspace?: Workspace;
  /** By which others find it: its URL if it is on a server, and otherwise its folder. */
  address: string;
  close(): Promise<void>;
}

/** Opens the universe at a URL, or that of the workspace in a folder. */
export async function openSource(address: string, cwd: string): Promise<Source> {
  if (isUrl(address)) {
    const universe = await (await import("../remote/client.ts")).openRemoteUniverse(address);
    return { universe, address, close: universe.close };
  }
  const workspace = await Workspace.open(resolve(cwd, address));
  const { universe, attachment, location } = workspace;
  return { universe, workspace, address: attachment?.url ?? location.root, close: () => workspace.close() };
}
