import { shortHash } from "../model/hash.ts";

export const HOST_NAMES = ["claude", "codex", "gemini", "cursor"] as const;
export type HostName = (typeof HOST_NAMES)[number];

/** Hashed, since the ids of sessions that began in the same minute may start alike. */
export const sessionAgent = (host: string, session: string): string => `${host}-${shortHash(session).slice(0, 8)}`;

export const subAgent = (parent: string, id: string | undefined): string =>
  id === undefined ? parent : `${parent}/${shortHash(id).slice(0, 6)}`;

/** What each host sets in the shell that runs its agent's commands. Gemini's does not say which session. */
export const SESSION_VARIABLES: Readonly<Record<HostName, string>> = {
  claude: "CLAUDE_CODE_SESSION_ID",
  codex: "CODEX_THREAD_ID",
  gemini: "GEMINI_CLI",
  cursor: "CURSOR_CONVERSATION_ID",
};

export const isInHost = (): boolean => HOST_NAMES.some((host) => process.env[SESSION_VARIABLES[host]]);
