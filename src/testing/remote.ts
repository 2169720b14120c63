// Workspaces whose universe is on a real server.
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { InputOf } from "../index.ts";
import type { Level } from "../model/access.ts";
import { runOperation } from "../operations/operation.ts";
import { clone } from "../operations/remote.ts";
import { openRemoteUniverse } from "../remote/client.ts";
import type { RemoteOptions } from "../remote/connection.ts";
import { relayTo } from "./relay.ts";
import { type Files, repository, scratch, seatAt } from "./repository.ts";
import { ADMIN_TOKEN, testServer } from "./server.ts";

export const useToken = (token: string) => void vi.stubEnv("COSM_TOKEN", token);

/** A server behind a relay, with the admin's token in use. */
export async function serving() {
  const server = await testServer();
  const relay = await relayTo(server.url);
  const url = `${relay.url}/acme/shop`;
  useToken(ADMIN_TOKEN);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cloneInto = (dir: string, agent: string, more: Partial<InputOf<"clone">> = {}) =>
    runOperation(clone, { url, dir, ...more }, { agent, cwd: "/" });
  return {
    server,
    relay,
    url,
    cloneInto,
    clone: async (agent: string, more?: Partial<InputOf<"clone">>) =>
      seatAt((await cloneInto(join(scratch(), agent), agent, more)).path, agent),
    tokenOf: async (name: string, level: Level = "write") =>
      (await server.token({ name, grants: [{ universe: "acme/*", level }] })).token,
    async open(options?: RemoteOptions) {
      const universe = await openRemoteUniverse(url, options);
      onTestFinished(() => universe.close());
      return universe;
    },
  };
}

/** Alice has recorded `files`, and pushed them. */
export async function pushed(files?: Files) {
  const [site, alice] = [await serving(), await repository(files)];
  await alice.run("push", { url: site.url });
  return { ...site, alice };
}
