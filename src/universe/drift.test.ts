import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { filesUnder } from "../testing/folders.ts";
import { member, refusal, repository } from "../testing/repository.ts";

const camping = () => repository(filesUnder(fileURLToPath(new URL("../../examples/camping", import.meta.url))));

const FILES = {
  "schema.sql": "CREATE TABLE sites (\n  id INT,\n  name TEXT\n);\n",
  ".env": "TOKEN=hunter2\n",
  "app.py": 'import os\n\n\ndef token():\n    return os.environ["TOKEN"], os.environ["REGION"]\n',
};

test("a column's blast radius reaches the web client, unless a depth says otherwise", async () => {
  const alice = await camping();
  const reached = async (depth?: number) =>
    (await alice.run("universe.inspect", { symbol: "bookings.total_cents", depth })).impact.map((one) => one.address);
  expect(await reached()).toContain("web/src/client.ts#CampingClient.book");
  expect(await reached()).not.toContain("web/src/client.ts#CampingClient.cancel");
  expect(await reached(1)).toEqual(["booking/sql_store.go#SQLStore.Add", "booking/sql_store.go#SQLStore.Get"]);
});

test("drift sees unrecorded files, and recording them leaves the index as a rebuild would", async () => {
  const alice = await camping();
  expect(await alice.run("drift", { check: true })).toMatchObject({ ok: true, drift: [] });
  alice.type("booking/desk.go", '"/api/sites"', '"/api/pitches"');
  alice.write({ "db/2_rename.sql": "ALTER TABLE sites RENAME COLUMN kind TO kinds;\n" });
  const drift = [
    { path: "booking/sql_store.go", name: "sites.kind", nearest: "kinds" },
    { address: "web/src/client.ts#CampingClient.sites", name: "GET /api/sites", nearest: "GET /api/pitches" },
  ];
  expect(await alice.run("drift", { check: true })).toMatchObject({ ok: false, drift });
  await alice.commit();
  expect(await alice.run("drift")).toMatchObject({ ok: true, drift });
  expect(await alice.run("fsck")).toMatchObject({ problems: [] });
});

test("a variable that a deployment file sets is no drift, and the values of .env are not shown", async () => {
  const alice = await repository(FILES);
  expect((await alice.run("drift")).drift).toMatchObject([{ name: "REGION" }]);
  alice.write({ "deploy.yaml": "env:\n  - name: REGION\n    value: north\n" });
  expect((await alice.run("drift")).drift).toEqual([]);
  expect((await alice.run("context", { symbol: "token" })).text).not.toContain("hunter2");
  expect((await alice.run("outline", { path: ".env" })).symbols).toEqual([]);
});

test("a schema is as safe as plain text: it merges by lines, and takes no conflict markers", async () => {
  const alice = await repository(FILES);
  const bob = await member(alice, "bob");
  await refusal(alice.run("remove", { symbol: "sites.name", intent: "Drop it" }), "invalid");
  alice.type("schema.sql", "id INT,", "\n<<<<<<< a\nid INT,\n=======\nid TEXT,\n>>>>>>> b\n");
  await refusal(alice.commit(), "conflict");
  alice.write({ "schema.sql": `${FILES["schema.sql"]}DROP TABLE sites;\n` });
  await alice.commit();
  bob.write({ "schema.sql": `${FILES["schema.sql"]}ALTER TABLE sites ADD size INT;\n` });
  await bob.commit();
  await refusal(bob.run("land"), "conflict");
});
