import { expect, test } from "vitest";
import { refusal } from "../testing/repository.ts";
import { ADMIN_TOKEN, clientOf, rawStatus, testServer } from "../testing/server.ts";

const SHOW = "/api/universes/shop/operations/show";

test("a body is refused by its declared size before it is sent, but only once the token is known", async () => {
  const { url, seed, admin } = await testServer({ limits: { jsonBytes: 1000 } });
  await seed();
  const headers = { "content-length": "1001", authorization: `Bearer ${ADMIN_TOKEN}` };
  expect(await rawStatus(url + SHOW, { method: "POST", headers })).toBe(413);
  expect(await rawStatus(url + SHOW, { method: "POST", headers: { ...headers, authorization: "" } })).toBe(401);

  const chunked = async (text: string) =>
    (await admin.fetch(SHOW, { method: "POST", body: new Blob([text]).stream(), duplex: "half" })).status;
  expect(await chunked('{"symbol": "tax"}'.padEnd(1000))).toBe(200);
  expect(await chunked('{"symbol": "tax"}'.padEnd(1001))).toBe(413);
});

test("a token that is over its rate is told when to come back, and others go on", async () => {
  const server = await testServer();
  const slow = await server.token({ name: "slow", rate: 1 });
  const answers = await Promise.all(Array.from({ length: 60 }, () => slow.fetch("/api/session")));
  expect(answers.filter(({ ok }) => ok).length).toBeGreaterThanOrEqual(10);
  expect(answers.find(({ status }) => status === 429)?.headers.get("retry-after")).toBe("1");
  await server.admin.send("GET", "/api/session");
});

test("an address that keeps guessing is shut out, except with a token that has worked", async () => {
  const server = await testServer({ limits: { failedLoginsPerMinute: 2 }, isBehindProxy: true });
  const [known, fresh] = [await server.token({ name: "known" }), await server.token({ name: "fresh" })];
  const from = (address: string, client: ReturnType<typeof clientOf>) =>
    client.send("GET", "/api/session", undefined, { "x-forwarded-for": `claimed, ${address}` });
  await from("first", known);
  for (const guess of ["a", "b"]) await refusal(from("first", clientOf(server.url, guess)), "unauthenticated");
  await refusal(from("first", clientOf(server.url, "c")), "rate_limited");
  await refusal(from("first", fresh), "rate_limited");
  await from("first", known);
  await from("second", fresh);
});

test("a page of another site is refused, and every answer has the security headers", async () => {
  const { url, admin } = await testServer();
  const status = async (headers: Record<string, string>) => (await admin.fetch("/api/session", { headers })).status;
  expect(await status({ origin: url })).toBe(200);
  expect(await status({ origin: "https://elsewhere.example" })).toBe(403);
  expect(await status({ origin: "null" })).toBe(403);
  for (const path of ["/", "/healthz", "/api/nothing", "/api/session"]) {
    const { headers } = await clientOf(url).fetch(path);
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers.get("x-content-type-options")).toBe("nosniff");
  }
});
