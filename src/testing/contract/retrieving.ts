import { expect, test } from "vitest";
import { refusal } from "../repository.ts";
import { alice, recording, type Seed, TAX, taxEdit } from "./harness.ts";

export function retrievingContract(seed: Seed) {
  test("keeps vectors, and ranks by them where the database has an extension", async (context) => {
    const universe = await seed(context, recording());
    const asking = { ...alice, model: "m", dimensions: 2, paths: [], limit: 20 };
    const { texts, can_rank } = await universe.unembedded(asking);
    const vectors = texts.map(({ version, text }, at) => ({ version, vector: /^tax/.test(text) ? [3, 0] : [at, 9] }));
    await universe.storeVectors({ model: "m", vectors });
    expect(await universe.unembedded(asking)).toMatchObject({ texts: [], missing: 0, total: 7 });
    const meaning = { model: "m", vector: [0.9, -0.1] };
    const { results, embeddings } = await universe.search({ ...alice, query: "levy", meaning, limit: 1, offset: 0 });
    expect(embeddings).toEqual({ model: "m", embedded: 7, missing: 0, can_rank });
    expect(results).toMatchObject(can_rank ? [{ address: TAX, match: "meaning" }] : []);
    await universe.write(taxEdit(20));
    expect((await universe.gc({ keepDays: 0, roots: [] })).vectors).toBe(1);
    expect((await universe.unembedded(asking)).missing).toBe(1);
  });

  test("notes, recalls and forgets", async (context) => {
    const universe = await seed(context, recording());
    const { id } = await universe.noteMemory({ ...alice, kind: "fact", text: "Rounds down", symbols: ["tax"] });
    await universe.write(taxEdit(20));
    expect(await universe.recallMemories({ ...alice, symbols: ["Cart.total"], limit: 5 })).toMatchObject({
      memories: [{ id, match: "neighbour", symbols: [{ address: TAX, state: "changed" }] }],
    });
    await universe.forgetMemory({ id });
    await refusal(universe.forgetMemory({ id }), "not_found");
  });
}
