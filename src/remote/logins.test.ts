import { statSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { runOperation } from "../operations/operation.ts";
import { login, logout } from "../operations/remote.ts";
import { pushed, useToken } from "../testing/remote.ts";
import { refusal, scratch } from "../testing/repository.ts";
import { addressOf, isExposed } from "./address.ts";
import { openRemoteUniverse } from "./client.ts";

const here = { agent: "alice", cwd: "/" };

test("a login is checked, kept for its server alone, and yields to COSM_TOKEN", async () => {
  const { alice, url, server, tokenOf } = await pushed();
  vi.stubEnv("XDG_CONFIG_HOME", scratch());
  useToken("");
  await refusal(runOperation(login, { url, token: "wrong" }, here), "unauthenticated");
  expect((await refusal(alice.run("status"), "unauthenticated")).message).toContain("not logged in");

  const { file, agent_id } = await runOperation(login, { url, token: `${await tokenOf("alice")}\r\n` }, here);
  expect([agent_id, statSync(file).mode & 0o777]).toEqual(["alice", 0o600]);
  expect((await alice.run("status")).server).toBe(url);
  await refusal((await openRemoteUniverse(`${server.url}/acme/shop`)).info(), "unauthenticated");
  useToken("wrong");
  await refusal(alice.run("status"), "unauthenticated");

  useToken("");
  expect((await runOperation(logout, { url }, here)).forgotten).toBe(true);
  await refusal(alice.run("status"), "unauthenticated");
});

test("URLs", () => {
  expect(addressOf("HTTPS://Cosm.Example:443/acme/shop/").url).toBe("https://cosm.example/acme/shop");
  for (const url of ["cosm.example/shop", "https://cosm.example", "https://h/a/b/c", "https://me:token@h/shop"])
    expect(() => addressOf(url)).toThrow();
  const servers = ["http://localhost:1", "http://[::1]", "https://cosm.example", "http://127.0.0.1.example"];
  expect(servers.filter(isExposed)).toEqual(["http://127.0.0.1.example"]);
});
