import { describe, expect, test } from "vitest";
import { calleesLines, callersLines } from "../../cli/render/uses.ts";
import { refusal, repository } from "../../testing/repository.ts";

const SINKS = `
  --- sink.ts
  export interface Sink { write(line: string): void }
  export class Disk implements Sink {
    write(line: string) { return size(line); }
  }
  export function size(line: string) { return line.length; }
  --- use.ts
  import { Disk, type Sink, size } from "./sink";
  export function flush(sink: Sink, extra: any) {
    sink.write("a");
    sink.write("b");
    extra.close();
  }
  export const sizes = (lines: string[]) => lines.map(size);
  export function start() { flush(new Disk(), 0); }
`;

describe("callers and callees", () => {
  test("give each use with its lines, through an interface and by name", async () => {
    const alice = await repository(SINKS);
    expect((await alice.run("callers", { symbol: "Disk.write" })).callers).toMatchObject([
      { address: "use.ts#flush", confidence: "likely", via: "sink.ts#Sink.write", lines: [3, 4] },
    ]);
    expect(callersLines(await alice.run("callers", { symbol: "size" }))).toEqual([
      "sink.ts#size: 2 callers",
      "sink.ts#Disk.write",
      "  3: write(line: string) { return size(line); }",
      "use.ts#sizes  references",
      "  7: export const sizes = (lines: string[]) => lines.map(size);",
    ]);
    expect(callersLines(await alice.run("callers", { symbol: "start" }))).toEqual([
      "use.ts#start: no callers found",
      "No unresolved use or unparsed file could hide one. Implicit calls and names in strings are not seen.",
    ]);
  });

  test("count the uses as a type, list them when asked, and give what is unresolved", async () => {
    const alice = await repository(SINKS);
    expect(calleesLines(await alice.run("callees", { symbol: "flush" }))).toEqual([
      "use.ts#flush: 1 callee",
      "sink.ts#Sink.write",
      '  3: sink.write("a");',
      '  4: sink.write("b");',
      "And 1 use as a type or a base: --all",
      "1 use could not be resolved",
      "  use.ts:5  close  extra.close();",
    ]);
    const { callers } = await alice.run("callers", { symbol: "Sink", all: true });
    expect(callers.map(({ kind, address }) => `${kind} ${address}`)).toEqual([
      "implements sink.ts#Disk",
      "uses_type use.ts#flush",
    ]);
  });

  test("come in pages, each with the command for the next", async () => {
    const alice = await repository(SINKS);
    expect((await alice.run("callers", { symbol: "sink.ts#size", limit: 1, all: true })).page).toEqual({
      offset: 0,
      total: 2,
      next_offset: 1,
      next: "cosm callers sink.ts#size --all --limit 1 --offset 1",
    });
    const last = await alice.run("callers", { symbol: "size", limit: 1, offset: 1 });
    expect([last.callers.map(({ address }) => address), last.page]).toEqual([
      ["use.ts#sizes"],
      { offset: 1, total: 2 },
    ]);
  });
});

describe("path", () => {
  test("follows dispatch, and says when only the way back exists", async () => {
    const alice = await repository(SINKS);
    const { found, hops } = await alice.run("path", { from: "start", to: "size" });
    expect([found, ...hops.map(({ address, confidence, lines }) => `${lines} ${confidence} ${address}`)]).toEqual([
      true,
      "8 exact use.ts#flush",
      "3,4 likely sink.ts#Disk.write",
      "3 exact sink.ts#size",
    ]);
    expect(await alice.run("path", { from: "sink.ts", to: "sizes" })).toMatchObject({
      found: false,
      reversed: true,
      hops: [{ from: "use.ts#sizes", address: "sink.ts#size" }],
    });
    expect(await alice.run("path", { from: "start", to: "sizes" })).toMatchObject({ reversed: false, hops: [] });
    await refusal(alice.run("path", { from: "size", to: "sink.ts#size" }), "usage");
  });
});
