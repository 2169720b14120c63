import { expect, test } from "vitest";
import { recording } from "../../testing/contract/harness.ts";
import { chainOf, ID, nucleated, worked } from "../../testing/contract/moves.ts";
import { withDatabase } from "../../testing/database.ts";
import { refusal, scratch } from "../../testing/repository.ts";
import { openLocalUniverse } from "../local.ts";

async function damagedBy(statement: string, { onTestFinished }: { onTestFinished(close: () => Promise<void>): void }) {
  const file = `${scratch()}/universe.db`;
  const universe = await openLocalUniverse(file, { create: true });
  onTestFinished(() => universe.close());
  await recording({})(universe);
  await universe.importMolecule({ agent: "alice", events: chainOf([nucleated(), ...worked()]) });
  withDatabase(file, (database) => database.exec(statement));
  return universe;
}

test.for(["update molecules set state = 'queued', folded = '{'", "delete from molecules"])(
  "fsck folds a molecule anew after: %s",
  async (statement, context) => {
    const universe = await damagedBy(statement, context);
    expect(await universe.fsck({ repair: true })).toMatchObject({ problems: [], repaired: [{ repairable: true }] });
    expect((await universe.molecule({ molecule: ID })).molecule.state).toBe("completed");
  },
);

test.for([
  ["update molecule_events set event = replace(event, 'Done', 'Undone')", "Event 3 of mol-0000000a does not match"],
  ["update molecule_events set event = '{' where seq = 2", "malformed"],
  ["delete from molecule_events where seq = 2", "Event 2 of mol-0000000a is missing"],
  ["delete from molecule_events where seq = 5", "has lost its events after 4"],
])("fsck names, and does not hide, the damage of: %s", async ([statement, message], context) => {
  const universe = await damagedBy(statement, context);
  const problems = [{ repairable: false, message: expect.stringContaining(message) }];
  expect(await universe.fsck({ repair: true })).toMatchObject({ problems, repaired: [] });
});

test("gc removes nothing while it cannot tell what a molecule needs", async (context) => {
  const universe = await damagedBy("delete from molecule_events where seq = 2", context);
  await refusal(universe.gc({ keepDays: 0, roots: [] }), "damaged");
});
