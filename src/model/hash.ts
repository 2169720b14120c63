import { hash } from "node:crypto";

export function sha256(data: Uint8Array | string): string {
  return hash("sha256", data, "hex");
}

/** 64 bits of SHA-256: for versions and ids, which agents read and type. */
export function shortHash(data: Uint8Array | string): string {
  return sha256(data).slice(0, 16);
}
