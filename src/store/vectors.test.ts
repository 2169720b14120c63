// Both extensions rank alike.
import { expect, onTestFinished, test } from "vitest";
import { newId, openPgliteDepot } from "../testing/postgres.ts";
import { scratch } from "../testing/repository.ts";
import type { Depot } from "./depot.ts";
import { openDepot } from "./open-depot.ts";
import { nearestVersions, storeVectors, vectorExtension } from "./vectors.ts";

async function checkRanking(depot: Depot) {
  const store = await depot.createStore(newId());
  onTestFinished(() => store.close().then(() => depot.close()));
  const stored = { across: [0, 2], zero: [0, 0], along: [0.01, 0], near: [4, 3], unasked: [1, 0], longer: [1, 0, 0] };
  const vectors = Object.entries(stored).map(([version, vector]) => ({ version, vector }));
  await store.write(async (db) => {
    await storeVectors(db, "m", vectors, 0);
    await storeVectors(db, "other", [{ version: "across", vector: [1, 0] }], 0);
  });
  const asked = Object.keys(stored).filter((version) => version !== "unasked");
  const nearest = await store.read(async (db) => {
    const extension = await vectorExtension(db);
    return extension && nearestVersions(db, extension, { model: "m", vector: [5, 0] }, asked, 9);
  });
  const ranking = [...(nearest ?? [])].map(([version, cosine]) => `${version} ${cosine.toFixed(2)}`);
  expect(ranking).toEqual(["along 1.00", "near 0.80", "across 0.00"]);
}

test("sqlite-vec ranks the versions asked for, of one model and length", async () =>
  checkRanking(await openDepot({ data: scratch() })));

test("pgvector does too", async () => checkRanking(await openPgliteDepot()));
