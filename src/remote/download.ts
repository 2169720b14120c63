import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { type Address, universePath } from "./address.ts";
import type { Connection } from "./connection.ts";

/** Writes the whole universe to `file`, as `backup` does. A download that is cut short fails gzip's own check. */
export async function download(connection: Connection, address: Address, file: string): Promise<void> {
  await connection.send(`${universePath(address)}/whole`, {
    method: "GET",
    isSlow: true,
    receive: (response) => pipeline(response, createGunzip(), createWriteStream(file)),
  });
}
