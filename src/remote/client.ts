// The Universe interface over HTTP.
import { randomUUID } from "node:crypto";
import { unique } from "../model/collections.ts";
import { CosmError, type ErrorCode } from "../model/errors.ts";
import { sha256 } from "../model/hash.ts";
import type { Universe } from "../universe/universe.ts";
import { type Address, addressOf, universePath } from "./address.ts";
import { decode, encode } from "./codec.ts";
import { Connection, type RemoteOptions } from "./connection.ts";
import { isInDoubt } from "./failures.ts";
import { MOST_WAIT_MS, type SeamAnswer, type SeamRequest } from "./protocol.ts";
import { fallbackName, withdrawRequest } from "./standing.ts";
import { type InputOf, type Method, WIRE } from "./wire.ts";

/** Smaller contents are sent without asking, which would cost more than they do. */
const WORTH_ASKING_BYTES = 4096;

type Call = <Name extends Method>(method: Name, input: InputOf<Name>) => ReturnType<Universe[Name]>;

function untrustedError(server: string, what: string): CosmError {
  const hint = "Nothing was written. Try again; if it lasts, have the server's admin run cosm fsck.";
  return new CosmError("damaged", `${server} sent ${what}`, hint);
}

/** Names large contents by their hashes first, then sends those that the server lacks. */
async function exchange(connection: Connection, address: Address, method: Method, input: unknown): Promise<unknown> {
  const row = WIRE[method];
  if (!row) {
    const hint = "It is for a universe in a local file. To put one on a server: cosm push URL";
    throw new CosmError("invalid", `A server does not offer ${method}`, hint);
  }
  const isChange = row.level !== "read" && !/^(store|awaitTurn)/.test(method);
  const id = isChange && method !== "write" ? randomUUID() : undefined;
  const request: SeamRequest = { input, unnamed: fallbackName(), id };
  const lacked = new Set<string>();
  // Git's objects are sent only after asking which are known. On the third try, another server may have answered each.
  for (let tries = method.startsWith("storeGit") ? 2 : 0; tries < 3; tries++) {
    const nameOf = (bytes: Uint8Array): string | undefined => {
      const hash = tries < 2 && bytes.length >= WORTH_ASKING_BYTES ? sha256(bytes) : undefined;
      return hash && !lacked.has(hash) ? hash : undefined;
    };
    const path = `${universePath(address)}/seam/${method}`;
    const body = await connection.post(path, encode(request, nameOf), { isChange, isSlow: row.isSlow });
    const answer = decode(body) as SeamAnswer;
    if ("output" in answer) return answer.output;
    for (const hash of answer.lacks) lacked.add(hash);
  }
  throw untrustedError(address.server, "for contents that it had been given");
}

/** An answer holds only the first so many. */
async function readContents(call: Call, server: string, wanted: readonly string[]): Promise<Uint8Array[]> {
  const hashes = unique(wanted);
  const read = new Map<string, Uint8Array>();
  while (read.size < hashes.length) {
    const rest = hashes.slice(read.size);
    const contents = await call("readContents", { hashes: rest });
    if (contents.length === 0) throw untrustedError(server, `no content for ${rest[0]}`);
    for (const [at, bytes] of contents.entries()) {
      const hash = sha256(bytes);
      if (hash !== rest[at]) throw untrustedError(server, `content that does not match its hash, ${rest[at]}`);
      read.set(hash, bytes);
    }
  }
  return wanted.flatMap((hash) => read.get(hash) ?? []);
}

const noneIfRepeated = (code: ErrorCode) => (error: unknown) =>
  isInDoubt(error) && error.code === code ? [] : Promise.reject(error);

/** The methods that wait, in turns short enough for any proxy. */
function waits(call: Call, connection: Connection): Pick<Universe, "events" | "awaitTurn"> {
  return {
    events: async ({ waitMs = 0, ...input }) => {
      for (let after = input.after, deadline = performance.now() + waitMs; ; ) {
        const leftMs = Math.max(0, deadline - performance.now());
        const answer = await call("events", { ...input, after, waitMs: leftMs }).catch((error) =>
          connection.isClosed ? { events: [], cursor: after ?? 0 } : Promise.reject(error),
        );
        if (answer.events.length > 0 || leftMs <= MOST_WAIT_MS || connection.isClosed) return answer;
        after = answer.cursor;
      }
    },
    awaitTurn: async ({ ticket, timeoutMs }) => {
      for (const deadline = performance.now() + timeoutMs; ; ) {
        const leftMs = deadline - performance.now();
        try {
          return await call("awaitTurn", { ticket, timeoutMs: Math.min(leftMs, Number.MAX_SAFE_INTEGER) });
        } catch (error) {
          if (!(error instanceof CosmError && error.code === "leased" && leftMs > MOST_WAIT_MS)) throw error;
        }
      }
    },
  };
}

/** The universe at `url` on a topocosm. Nothing is sent until a method is called. */
export async function openRemoteUniverse(url: string, options: RemoteOptions = {}): Promise<Universe> {
  const address = addressOf(url);
  const { server } = address;
  const connection = new Connection(server, options);
  const call = ((method, input) => exchange(connection, address, method, input ?? {})) as Call;
  const methods = Object.keys(WIRE) as Method[];
  const plain = Object.fromEntries(methods.map((method) => [method, (input: never) => call(method, input)]));
  return {
    ...(plain as unknown as Universe),
    ...waits(call, connection),
    write: (request) =>
      call("write", request).catch(async (error) => {
        // A repeat may be refused while the first try, held up on its way, has yet to run.
        if (!isInDoubt(error) || error.code === "unreachable") throw error;
        const receipt = await withdrawRequest(connection, address, request.requestId).catch(() =>
          Promise.reject(error),
        );
        error.details.may_be_applied = false;
        return receipt ?? Promise.reject(error);
      }),
    appendMoves: (input) => call("appendMoves", { ...input, requestId: input.requestId ?? randomUUID() }),
    // A server that did not see the first try finds the leases gone, or taken by others since.
    releaseLeases: (input) => call("releaseLeases", input).catch(noneIfRepeated("leased")),
    breakLeases: (input) => call("breakLeases", input).catch(noneIfRepeated("not_found")),
    readContents: ({ hashes }) => readContents(call, server, hashes),
    readGitObjects: async ({ hashes }) => {
      const { formatOf, gitHashOf } = await import("../universe/mirror/git-objects.ts");
      const objects = await call("readGitObjects", { hashes });
      const format = formatOf(hashes[0] ?? "");
      const isWrong = objects.some((object, at) => gitHashOf(format, object) !== hashes[at]);
      if (isWrong || (objects.length === 0 && hashes.length > 0))
        throw untrustedError(server, "git objects that do not match their hashes");
      return objects;
    },
    backup: async ({ file }) => (await import("./download.ts")).download(connection, address, file),
    close: async () => connection.close(),
  };
}
