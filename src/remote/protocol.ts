// What a client and a server must agree on, beside the wire table.

/** Raised whenever either side could misread the other. A new method or optional field does not raise it. */
export const PROTOCOL = 1;

export const MEDIA_TYPE = "application/vnd.cosm";
export const PROTOCOL_HEADER = "cosm-protocol";
/** The origin of the universe that the client means. Another one under the same name refuses the request. */
export const ORIGIN_HEADER = "cosm-origin";
/** In place of a body: the id of the upload that holds its parts. */
export const UPLOAD_HEADER = "cosm-upload";

/** No request waits longer than this. A client that would, asks again. */
export const MOST_WAIT_MS = 5000;

export interface SeamRequest {
  input: unknown;
  /** The name that stands in where nobody gave one. The server puts the token's agent in its place. */
  unnamed?: string;
  /** For a change that the universe keeps no receipt of, so that a repeat gets the first answer. */
  id?: string;
}

/** `lacks` are contents that the request named by hash, and that it must be sent again with. */
export type SeamAnswer = { output: unknown } | { lacks: string[] };

export interface Bearer {
  agent: string;
  isAdmin: boolean;
}

/** A universe on a server, as one caller finds it. */
export interface Standing {
  /** The same for a universe and its copies, and for no other. */
  origin: string;
  mayWrite: boolean;
  /** An admin, or whoever pushed it. */
  isOwner: boolean;
}

/** How the names of a guest's branches and workspaces start. No name of git's has a colon. */
export const siteIn = (name: string): string | undefined => /^[\w.-]+-[0-9a-f]{6}(?=:)/.exec(name)?.[0];
