import { expect, onTestFinished, test } from "vitest";
import { openSqliteStore } from "../../store/sqlite.ts";
import { universeFile } from "../../testing/database.ts";
import { type Files, refusal, repository } from "../../testing/repository.ts";
import type { Neighbour, Neighbourhood } from "./index.ts";
import { withLinks } from "./linked.ts";

/** Universes by name, where each uses the one before it. */
async function chain(...universes: [string, Files][]) {
  const found = new Map<string, Neighbour>();
  const links = new Set(universes.slice(1).map(([name], at) => `${name} ${universes[at]?.[0]}`));
  const neighbourhood: Neighbourhood = {
    find: async (name) => found.get(name),
    usersOf: async (name) => [...found.keys()].filter((one) => links.has(`${one} ${name}`)),
    usedBy: async (name) => [...found.keys()].filter((one) => links.has(`${name} ${one}`)),
    setLink: async (user, used, isLinked) => void links[isLinked ? "add" : "delete"](`${user} ${used}`),
  };
  const seats = [];
  for (const [name, files] of universes) {
    const seat = await repository(files);
    const home = { name, store: await openSqliteStore(universeFile(seat.root)) };
    onTestFinished(() => home.store.close());
    found.set(name, home);
    const linked = withLinks(seat.universe, home, neighbourhood);
    const radius = async (target: string, depth?: number) =>
      (await linked.impactOf({ agent: "ann", targets: [target], depth })).linked?.map(
        (one) => `${one.depth} ${one.confidence} ${one.universe} ${one.address}`,
      );
    seats.push({ ...seat, linked, radius });
  }
  return seats;
}

const GO_LIBRARY = `
  --- go.mod
  module example.com/money/v2
  --- tax/tax.go
  package tax
  type Rater interface { Rate() int }
  type Flat struct{}
  func (Flat) Rate() int { return base() }
  func base() int { return 10 }
  func Of(net int) int { return net / base() }
  func Default() Rater { return Flat{} }
`;

const GO_USER = `
  --- go.mod
  module example.com/shop
  require example.com/money/v2 v2.0.0
  --- cart.go
  package shop
  import levy "example.com/money/v2/tax"
  var rater = levy.Default()
  func Total(net int) int { return net + levy.Of(net) }
  func Receipt() int { return Total(1) }
  --- label.go
  package shop
  func Label() int { return rater.Rate() }
  func Of() int { return 0 }
  func Other() int { return Of() }
`;

test("a Go module: through an alias, an interface, and a file that imports nothing", async () => {
  const [money] = await chain(["money", GO_LIBRARY], ["shop", GO_USER]);
  expect(await money.radius("Of")).toEqual(["1 exact shop cart.go#Total", "2 exact shop cart.go#Receipt"]);
  expect(await money.radius("base")).toEqual(["2 exact shop cart.go#Total", "2 likely shop label.go#Label"]);
});

test("an npm package, whose manifest names its built files", async () => {
  const [money] = await chain(
    [
      "money",
      `
      --- package.json
      { "name": "@acme/money", "main": "dist/index.js", "types": "dist/index.d.ts" }
      --- tsconfig.json
      { "compilerOptions": { "outDir": "dist", "rootDir": "src" } }
      --- src/index.ts
      export { rate as vat } from "./tax.js";
      --- src/tax.ts
      export function rate() { return 0.2; }`,
    ],
    [
      "shop",
      `
      --- package.json
      { "name": "shop", "dependencies": { "@acme/money": "^1" } }
      --- src/cart.ts
      import { vat } from "@acme/money";
      import { rate } from "other";
      export function total() { return vat(); }
      export function samples() { return rate(); }`,
    ],
  );
  expect(await money.radius("rate")).toEqual(["1 exact shop src/cart.ts#total"]);
});

test.for([
  ["at the top", { "money/__init__.py": "", "money/tax.py": "def rate():\n    return 1\n" }],
  [
    "under src",
    { "pyproject.toml": "", "src/money/__init__.py": "", "src/money/tax.py": "def rate():\n    return 1\n" },
  ],
  ["with no __init__", { "pyproject.toml": "", "money/tax.py": "def rate():\n    return 1\n" }],
] as const)("a Python package %s", async ([_, files]) => {
  const [money] = await chain(
    ["money", files],
    ["shop", { "app/cart.py": "from money import tax\n\ndef total():\n    return tax.rate()\n" }],
  );
  expect(await money.radius("rate")).toEqual(["1 exact shop app/cart.py#total"]);
});

test("an HTTP call reaches its handler, and a variable of the same name is no link", async () => {
  const [api] = await chain(
    [
      "api",
      `
      --- .env.example
      PORT=1
      --- app.py
      from flask import Flask
      app = Flask(__name__)
      @app.get("/sites/<int:id>")
      def site(id):
          return {}
      @app.post("/sites")
      def create():
          return {}`,
    ],
    [
      "web",
      `
      --- client.ts
      export function load(id: number) { return fetch(\`/sites/\${id}\`); }
      export function port() { return process.env.PORT; }`,
    ],
  );
  expect(await api.radius("site")).toEqual([expect.stringMatching(/^1 \w+ web client.ts#load$/)]);
  expect(await api.radius("create")).toEqual([]);
  expect(await api.radius("PORT")).toEqual([]);
});

const python = (name: string, from?: string) => ({
  [`${name}/__init__.py`]: from
    ? `from ${from} import run as inner\n\ndef run():\n    return inner()\n`
    : "def run():\n    return 1\n",
});

test("a radius goes on through a second link, ends in a ring, and follows both sides' changes", async () => {
  const [a, b] = await chain(["a", python("a")], ["b", python("b", "a")], ["c", python("c", "b")]);
  expect(await a.linked.link({ universe: "c" })).toEqual({ users: 0, used: 0 });
  expect(await a.radius("run", 9)).toEqual(["1 exact b b/__init__.py#run", "2 exact c c/__init__.py#run"]);
  expect(await a.radius("run", 1)).toHaveLength(1);
  await b.run("add", { path: "b/more.py", source: "import a\n\ndef go():\n    a.run()\n", intent: "Add" });
  await b.edit("run", "def run():\n    return 2\n");
  expect(await a.radius("run")).toEqual(["1 exact b b/more.py#go"]);
  await a.run("rename", { symbol: "run", name: "walk" });
  expect(await a.radius("walk")).toEqual([]);
  await b.linked.unlink({ universe: "a" });
  expect(await a.linked.links()).toEqual({ universe: "a", uses: ["c"], used_by: [] });
});

test("a changed signature, a rename or a removal lists who must follow; a changed body does not", async () => {
  const [money] = await chain(["money", GO_LIBRARY], ["shop", GO_USER]);
  const warned = async (action: object, dryRun = false) => {
    const request = { agent: "owner", requestId: crypto.randomUUID(), operation: "edit", intent: "Change", action };
    const { warnings } = await money.linked.write({ ...request, options: { dryRun } } as never);
    return warnings.map(({ universe, message }) => `${universe}: ${message}`);
  };
  const edit = (source: string) => ({ type: "edit", edits: [{ op: "edit", symbol: "Of", source }] });
  expect(await warned(edit("func Of(net int) int { return net }"))).toEqual([]);
  expect(await warned({ type: "edit", edits: [{ op: "remove", symbol: "Of" }] }, true)).toEqual([
    "shop: tax/tax.go#Of is removed, and shop must follow: cart.go#Total",
  ]);
  expect(await warned(edit("func Of(net, by int) int { return net }"))).toEqual([
    "shop: tax/tax.go#Of has a new signature, and shop must follow: cart.go#Total",
  ]);
  expect(await warned({ type: "rename", symbol: "Default", name: "Usual" })).toEqual([
    "shop: tax/tax.go#Default is renamed, and shop must follow: cart.go#rater",
  ]);
});

test("a universe with no server has no links, and says how to get one", async () => {
  const seat = await repository();
  expect(await seat.run("link.list")).toEqual({ universe: "shop", uses: [], used_by: [] });
  expect((await refusal(seat.run("link.add", { universe: "api" }), "invalid")).hint).toContain("cosm push");
});
