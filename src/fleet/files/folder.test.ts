import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { emptyTip, seal } from "../../model/molecules/chain.ts";
import type { MoleculeEvent } from "../../model/molecules/shapes.ts";
import { fleetAt, fleetHome, newFleet, scriptedAgent, shell } from "../../testing/fleet.ts";
import { filesUnder } from "../../testing/folders.ts";
import { PRICES, refusal, repository, SHOP, scratch, taxOf } from "../../testing/repository.ts";
import { look } from "../events.ts";
import { thaw } from "../steer.ts";
import { verifyMolecule } from "../verify.ts";
import { eventsText, readEventsFile } from "./events-file.ts";

const RAISE_TAX = "sed 's#// 10#// 5#' shop/prices.py > new; mv new shop/prices.py";
const change = (file: string, edit: (text: string) => string) =>
  writeFileSync(file, edit(readFileSync(file, "latin1")), "latin1");

async function cloneWith(folder: string, id: string) {
  const seat = await repository({ ...SHOP, "elsewhere.txt": "Only here\n" });
  cpSync(folder, join(seat.root, ".fleet", id), { recursive: true });
  return { seat, ...(await fleetAt(seat.root, "bob")) };
}

test("the folder alone resumes and lands in another clone, even through a conversion of line ends", async () => {
  const { make, run, pathOf, noted, notes } = await newFleet();
  const first = `echo one >> "$NOTES/ran"; ${RAISE_TAX}; printf 'a\\000\\377\\n' > data.bin; printf 'a\\r\\nb\\r\\n' > dos.txt
    chmod +x shop/checkout.py; rm README.md; mkdir README.md; : > README.md/empty; ln -s shop/prices.py link`;
  const id = await make([shell("one", first), shell("two", 'test -e "$NOTES/go" && cat link > copy.txt')]);
  expect((await run(id)).is_stuck).toBe(true);
  writeFileSync(join(notes, "go"), "");

  const other = await cloneWith(pathOf(id), id);
  for (const [path, text] of Object.entries(filesUnder(other.pathOf(id))))
    if (!text.includes("\0")) change(other.pathOf(id, path), () => text.replace(/\r?\n/g, "\r\n"));
  await other.seat.edit("discount", "def discount(amount):\n    return 1\n");
  expect(await verifyMolecule(other.fleet, id)).toMatchObject({ ok: true, problems: [] });
  expect((await look(other.fleet, id)).isCopy).toBe(true);
  expect(await other.fleet.universe.molecules({})).toEqual([]);
  await thaw(other.fleet, { molecule: id });
  expect((await other.run(id)).state).toBe("completed");
  await other.done(id);
  const prices = PRICES.replace("// 10", "// 5").replace("return 0", "return 1");
  const files = Object.entries(filesUnder(other.seat.root)).filter(([path]) => !path.startsWith(".fleet"));
  expect(Object.fromEntries(files)).toEqual({
    "README.md/empty": "",
    "copy.txt": prices,
    "data.bin": "a\0\xff\n",
    "dos.txt": "a\r\nb\r\n",
    "elsewhere.txt": "Only here\n",
    link: "link to shop/prices.py",
    "shop/__init__.py": "",
    "shop/checkout.py": `runs ${SHOP["shop/checkout.py"]}`,
    "shop/prices.py": prices,
  });
  expect(noted("ran")).toBe("one\n");
  expect((await verifyMolecule(other.fleet, id)).problems).toEqual([]);
});

// Users have committed such folders. To reword a page, mark the new wording in its footer, and keep checking the old.
test("a folder that an earlier release wrote is sound, and resumes", async () => {
  const { notes } = fleetHome();
  const fixtures = fileURLToPath(new URL("fixtures/format-4", import.meta.url));
  const [id] = readdirSync(fixtures);
  const { fleet, seat, run, done } = await cloneWith(join(fixtures, id), id);
  expect(await verifyMolecule(fleet, id)).toMatchObject({ ok: true, problems: [] });
  writeFileSync(join(notes, "go"), "");
  await thaw(fleet, { molecule: id });
  await run(id);
  await done(id);
  expect(filesUnder(seat.root)).toMatchObject({
    "shop/prices.py": PRICES.replace("// 10", "// 5"),
    "why.txt": "The law has changed\n",
  });
  expect((await verifyMolecule(fleet, id)).problems).toEqual([]);
});

test("a copy's conflict with the other clone becomes a step", async () => {
  const { completed, pathOf } = await newFleet();
  const script = `if [ $COSM_STEP = do ]; then ${RAISE_TAX}; else grep -q '^<<<<<<< main' shop/prices.py && echo 'x = 1' > shop/prices.py; fi`;
  const id = await completed([scriptedAgent("do", script)]);
  const other = await cloneWith(pathOf(id), id);
  await other.seat.edit("tax", taxOf(7));
  expect((await other.done(id)).sentBack?.code).toBe("conflict");
  expect((await other.run(id)).steps.map(({ id: step, status }) => `${step} ${status}`)).toEqual([
    "do recorded",
    "resolve.1 recorded",
  ]);
});

test("a torn last line and missing files are written again, with no complaint", async () => {
  const { fleet, completed, pathOf } = await newFleet();
  const id = await completed([shell("do", RAISE_TAX)]);
  const { "log.txt": _log, ...whole } = filesUnder(pathOf(id));
  const harms = [
    () => appendFileSync(pathOf(id, "events.jsonl"), '{"molecule":"mol-'),
    () => change(pathOf(id, "events.jsonl"), (text) => text.slice(0, -30)),
    () => rmSync(pathOf(id), { recursive: true }),
  ];
  for (const harm of harms) {
    harm();
    expect((await verifyMolecule(fleet, id)).ok).toBe(true);
    await look(fleet, id);
    expect(filesUnder(pathOf(id))).toMatchObject(whole);
  }
  expect(fleet.notices).toEqual([]);
});

test("an altered file is reported, and set aside before it is written again", async () => {
  const { fleet, completed, pathOf, textOf, read } = await newFleet();
  const id = await completed([shell("do", RAISE_TAX)]);
  for (const name of ["events.jsonl", "state.json", "result.md", "briefing.md"]) {
    const sound = textOf(id, name);
    change(pathOf(id, name), (text) => text.replace("task", "work"));
    expect((await verifyMolecule(fleet, id)).problems).toEqual([expect.stringContaining(name)]);
    await look(fleet, id);
    const [aside = ""] = readdirSync(pathOf(id)).filter((one) => one.startsWith(`${name}.altered-`));
    expect([textOf(id, name), textOf(id, aside)]).toEqual([sound, sound.replace("task", "work")]);
    expect(fleet.notices.pop()).toContain(aside);
    expect((await verifyMolecule(fleet, id)).ok).toBe(false);
    rmSync(pathOf(id, aside));
  }
  change(pathOf(id, "events.jsonl"), (text) => text.replace(/.*\n$/, ""));
  expect((await verifyMolecule(fleet, id)).problems).toEqual(["events.jsonl has lost its last events"]);
  await look(fleet, id);
  expect(fleet.notices.pop()).toContain("had lost its last events");
  appendFileSync(pathOf(id, "work", (await read(id)).checkpoint?.files[0].after ?? ""), "x");
  expect((await verifyMolecule(fleet, id)).problems).toEqual([expect.stringContaining("does not match its hash")]);
  const other = await cloneWith(pathOf(id), id);
  await refusal(other.done(id), "damaged");
  const third = await cloneWith(pathOf(id), id);
  change(third.pathOf(id, "events.jsonl"), (text) => text.replace("task", "work"));
  await refusal(third.done(id), "damaged");
});

test("a stranger's folder writes nothing outside, and its false citations are found", async () => {
  const { fleet, completed, pathOf } = await newFleet();
  const id = await completed([shell("do", "echo 1 > new.txt")]);
  const { events } = readEventsFile(fleet.folder, id);
  const forged = async (from: RegExp, to: string) => {
    const other = await cloneWith(pathOf(id), id);
    const head = await other.fleet.universe.revisionOf({ revision: "HEAD" });
    const chain: MoleculeEvent[] = [];
    for (const event of events) {
      const move = JSON.parse(JSON.stringify(event).replace(from, to.replace("HEAD", head)));
      chain.push(seal(chain.at(-1) ?? emptyTip(id), move, event.agent_id, event.time));
    }
    writeFileSync(other.pathOf(id, "events.jsonl"), eventsText(chain));
    return other;
  };
  for (const path of ["../new.txt", ".git/config"])
    await refusal((await forged(/new\.txt/g, path)).done(id), "unsafe_path");
  const lying = await forged(/"revision":"\w+","hash"/g, '"revision":"HEAD","hash"');
  expect((await verifyMolecule(lying.fleet, id)).claims[0].verdict).toBe("broken");

  const [linked, outside] = [await cloneWith(pathOf(id), id), scratch()];
  rmSync(linked.pathOf(id, "work"), { recursive: true });
  symlinkSync(outside, linked.pathOf(id, "work"));
  await refusal(linked.done(id), "unsafe_path");
  expect(readdirSync(outside)).toEqual([]);
});

test("the fleet's folder is ignored until its .gitignore is deleted, which is for good", async () => {
  const { fleet, seat, make } = await newFleet();
  await make([shell("do", "true")]);
  expect(await seat.changes()).toEqual([]);
  rmSync(join(fleet.folder, ".gitignore"));
  const id = await make([shell("do", "true")]);
  expect(existsSync(join(fleet.folder, ".gitignore"))).toBe(false);
  expect(await seat.changes()).toContain(`added .fleet/${id}/events.jsonl`);
});
