import { expect, test } from "vitest";
import { openUniverse } from "./index.ts";
import { refusal, repository } from "./testing/repository.ts";

test("a caller with no types is told of a wrong name or a closed universe, and may leave out an empty input", async () => {
  const cosm = await openUniverse((await repository()).root);
  const run = cosm.run as (name: string) => Promise<unknown>;
  for (const name of ["lease acquire", "constructor"])
    expect((await refusal(run(name), "usage")).hint).toContain("lease.acquire");
  expect(await run("status")).toMatchObject({ changes: [] });
  await cosm.close();
  expect((await refusal(run("status"), "usage")).message).toContain("closed");
});
