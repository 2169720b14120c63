import { expect, onTestFinished, test } from "vitest";
import { refusal, taxOf } from "../testing/repository.ts";
import { clientOf, rawStatus, testServer } from "../testing/server.ts";
import { startLocalServer } from "./local-server.ts";

/** A folder's name may be one that a server would not give a universe. */
const NAME = "my shop";

async function localServer() {
  const hosted = { ...(await (await testServer()).seed()), name: NAME };
  const server = await startLocalServer(hosted, { agent: "alice", log: { level: "silent", to: { write() {} } } });
  onTestFinished(server.stop);
  const { origin, hash } = new URL(server.url);
  const token = hash.replace("#token=", "");
  return { ...server, origin, token, user: clientOf(origin, token) };
}

test("it shows the universe to whoever has the printed secret, as the user, and changes no code", async () => {
  const { origin, user, routes } = await localServer();
  expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await user.send("GET", "/api/session")).toMatchObject({ agent: "alice", local: true, admin: false });
  expect(await user.send("GET", "/api/universes")).toEqual({ universes: [{ name: NAME, level: "write" }] });
  expect((await user.run(NAME, "show", { symbol: "tax" })).source).toBe(taxOf(10));
  await refusal(user.run(NAME, "show", { symbol: "tax" }, { agent: "bob" }), "forbidden");
  for (const token of [undefined, "guess"]) await refusal(clientOf(origin, token).run(NAME, "log"), "unauthenticated");

  const changing = routes.filter(({ access }) => !["public", "token", "read"].includes(access));
  expect(changing.map(({ path }) => path.split("/").at(-1))).toEqual([
    "proposal.comment",
    "proposal.approve",
    "proposal.request-changes",
  ]);
  await refusal(user.run(NAME, "config", { key: "workspace.setup", value: "true" }), "not_found");
});

test("it answers only to localhost, and to its own pages", async () => {
  const { origin, token } = await localServer();
  const status = (path: string, headers: object) =>
    rawStatus(origin + path, { headers: { authorization: `Bearer ${token}`, ...headers } });
  expect(await status("/api/session", { host: "localhost:9000", origin: "http://localhost:9000" })).toBe(200);
  for (const path of ["/", "/api/session"]) {
    expect(await status(path, { host: "elsewhere.example" })).toBe(403);
    expect(await status(path, { host: "localhost.elsewhere.example" })).toBe(403);
    expect(await status(path, { origin: "http://127.0.0.1:1" })).toBe(403);
  }
});
