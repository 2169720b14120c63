import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { bookAnySite } from "../src/checkout.ts";
import { ApiError, CampingClient } from "../src/client.ts";

const SITES = [
  { id: "pine-2", name: "Pine hook-up", kind: "camper", capacity: 6 },
  { id: "lake-1", name: "Lakeside pitch", kind: "tent", capacity: 4 },
];
const WEEKEND = { guest: "Ada", arrive: "2030-07-05", nights: 2, people: 2 };

/** A client whose `fetch` is answered here, by an API on which the given sites are taken. */
function clientWith(context: TestContext, taken: string[]): CampingClient {
  context.mock.method(globalThis, "fetch", async (url: string, init?: RequestInit) => {
    if (url.endsWith("/api/sites")) return Response.json(SITES);
    if (init?.method === "DELETE") return Response.json({ error: "there is no such booking" }, { status: 404 });
    const stay = JSON.parse(String(init?.body));
    if (taken.includes(stay.site)) return Response.json({ error: "taken" }, { status: 409 });
    return Response.json({ ...stay, id: 1, total_cents: 5778 }, { status: 201 });
  });
  return new CampingClient("");
}

test("books the smallest site that fits", async (context) => {
  const sentence = await bookAnySite(clientWith(context, []), WEEKEND);
  assert.equal(sentence, "Lakeside pitch is yours for 2 nights from 2030-07-05: $57.78");
});

test("goes on to the next site when one is taken", async (context) => {
  assert.match(await bookAnySite(clientWith(context, ["lake-1"]), WEEKEND), /^Pine hook-up/);
});

test("says so when all are taken", async (context) => {
  assert.match(await bookAnySite(clientWith(context, ["lake-1", "pine-2"]), WEEKEND), /^No site is free/);
});

test("passes on the API's refusal", async (context) => {
  await assert.rejects(clientWith(context, []).cancel(7), new ApiError(404, "there is no such booking"));
});
