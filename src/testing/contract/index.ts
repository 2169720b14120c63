// What every Universe must do, whatever holds it and however it is reached.
import { expect, test } from "vitest";
import type { Universe } from "../../universe/universe.ts";
import { recording, type Seed } from "./harness.ts";
import { leasingContract } from "./leasing.ts";
import { mirroringContract } from "./mirroring.ts";
import { moleculeContract } from "./molecules.ts";
import { readingContract } from "./reading.ts";
import { retrievingContract } from "./retrieving.ts";
import { verifyingContract } from "./verifying.ts";
import { writingContract } from "./writing.ts";

export function universeContract(seed: Seed) {
  const called = new Set<string | symbol>(["close"]);
  const watched = (universe: Universe) =>
    new Proxy(universe, { get: (target, name) => called.add(name) && Reflect.get(target, name) });
  const watching: Seed = async (context, record) => watched(await seed(context, (empty) => record(watched(empty))));
  for (const contract of [readingContract, writingContract, leasingContract, mirroringContract]) contract(watching);
  retrievingContract(watching);
  verifyingContract(watching);
  moleculeContract(watching);

  test("has no method that the tests above leave out", async (context) => {
    expect(Object.keys(await seed(context, recording({}))).filter((name) => !called.has(name))).toEqual([]);
  });
}
