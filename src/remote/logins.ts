// Tokens that `cosm login` has saved: one file for each server, which only the user can read.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { CosmError, systemCode } from "../model/errors.ts";
import { userFolder } from "../model/user-folder.ts";
import { writeWhole } from "../model/write-whole.ts";

function loginFile(server: string): string {
  const folder = userFolder([process.env.XDG_CONFIG_HOME, process.env.APPDATA], ".config");
  return join(folder, "logins", encodeURIComponent(server));
}

function savedToken(server: string): string | undefined {
  try {
    return readFileSync(loginFile(server), "utf8").trim();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

export function tokenFor(server: string, given?: string): string {
  const token = given?.trim() || process.env.COSM_TOKEN?.trim() || savedToken(server);
  if (token && /^[!-~]+$/.test(token)) return token;
  const message = token ? "The token has spaces or characters that no token has" : `You are not logged in to ${server}`;
  throw new CosmError("unauthenticated", message, `Run cosm login ${server}, or set COSM_TOKEN.`);
}

/** Gives the file's path. */
export function saveLogin(server: string, token: string): string {
  const file = loginFile(server);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeWhole(file, `${token}\n`, { mode: 0o600, flush: true });
  return file;
}

/** Gives whether there was one. */
export function forgetLogin(server: string): boolean {
  const wasSaved = savedToken(server) !== undefined;
  rmSync(loginFile(server), { force: true });
  return wasSaved;
}
