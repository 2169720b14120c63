import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { type CosmError, type InputOf, initUniverse, type OperationName, openUniverse } from "../index.ts";
import { project } from "./project.ts";

export type Files = string | Record<string, string | Uint8Array>;

export const PRICES = `def tax(amount):
    return amount // 10


def discount(amount):
    return 0


class Cart:
    def total(self, items):
        return sum(items) + tax(sum(items))

    def size(self, items):
        return len(items)
`;

export const SHOP = {
  "shop/__init__.py": "",
  "shop/prices.py": PRICES,
  "shop/checkout.py": "from .prices import Cart\n\n\ndef pay(items):\n    return Cart().total(items)\n",
  "README.md": "# Shop\n\nPrices.\n\nCheckout.\n",
};

export const taxOf = (divisor: number) => `def tax(amount):\n    return amount // ${divisor}\n`;

/** A folder that goes when the test ends. */
export function scratch(files: Files = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "cosm-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(typeof files === "string" ? project(files) : files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** The error that a call is refused with. */
export async function refusal(call: Promise<unknown>, code: string) {
  const error = await call.then(
    () => undefined,
    (thrown: CosmError) => thrown,
  );
  expect(error?.code, error?.stack ?? "it was not refused").toBe(code);
  return error as CosmError;
}

/** One agent in the workspace at `root`, with a real universe behind it. */
export async function seatAt(root: string, agent = "alice") {
  const open = await openUniverse(root);
  onTestFinished(() => open.close());
  const as = (name: string) => {
    const run = <Name extends OperationName>(operation: Name, input = {} as InputOf<Name>) =>
      open.run(operation, input, { agent: name });
    const read = (path: string) => readFileSync(join(root, path), "utf8");
    return {
      root,
      universe: open.universe,
      close: open.close,
      as,
      run,
      read,
      write: (files: Files) => writeFiles(root, files),
      /** Changes a file as an editor would. */
      type(path: string, from: string, to: string) {
        expect(read(path)).toContain(from);
        writeFiles(root, { [path]: read(path).replace(from, () => to) });
      },
      edit: (symbol: string, source: string, more: Partial<InputOf<"edit">> = {}) =>
        run("edit", { symbol, source, intent: `Change ${symbol}`, ...more }),
      commit: (more: Partial<InputOf<"commit">> = {}) => run("commit", { intent: `Work of ${name}`, ...more }),
      changes: async () => (await run("status")).changes.map(({ op, path, address }) => `${op} ${address ?? path}`),
      /** A file as the head of this workspace's branch has it. */
      async recorded(path: string, rev?: string) {
        const dir = join(scratch(), "copy");
        await run("materialize", { dir, rev });
        return readFileSync(join(dir, path), "utf8");
      },
    };
  };
  return as(agent);
}

export type Seat = Awaited<ReturnType<typeof seatAt>>;

/** Records `files` as a universe, and gives alice's seat in it. */
export async function repository(files: Files = SHOP) {
  const root = scratch(files);
  await initUniverse(root, { name: "shop", agent: "owner" });
  return seatAt(root);
}

/** A workspace of its own for `agent`, on a branch of that name. */
export async function member(trunk: Seat, agent: string, on?: string) {
  const { path } = await trunk.as(agent).run("workspace.create", { name: agent, dir: join(scratch(), agent), on });
  return seatAt(path, agent);
}
