import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/**
 * cosm's folder in the first of `given`, or else under the home folder. A relative one is passed over, since it would
 * lie in whatever repository the command is run in.
 */
export function userFolder(given: (string | undefined)[], underHome: string): string {
  return join(given.find((folder) => folder && isAbsolute(folder)) ?? join(homedir(), underHome), "cosm");
}
