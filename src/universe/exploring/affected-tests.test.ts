import { describe, expect, test } from "vitest";
import { scriptLines } from "../../cli/render/reports.ts";
import { repository, type Seat } from "../../testing/repository.ts";

async function affected(seat: Seat, ...targets: string[]) {
  const { tests, commands } = await seat.run("affected-tests", { targets });
  return [...tests.map(({ qualified_name }) => qualified_name).sort(), ...commands];
}

const GO = `
  --- go.mod
  module shop
  --- tax/tax.go
  package tax
  type Rate int
  func (r Rate) String() string { return label() }
  func label() string { return "vat" }
  func Of(n int) int { return n / 10 }
  func Open() {}
  func Unused() {}
  --- tax/a_test.go
  package tax
  import "testing"
  func TestMain(m *testing.M) { Open() }
  func check(t *testing.T) { Of(1) }
  func TestHelped(t *testing.T) { check(t) }
  func TestPrinted(t *testing.T) { t.Log(Rate(1)) }
  --- tax/b_test.go
  package tax
  import "testing"
  func TestDirect(t *testing.T) { Of(2) }
`;

describe("affected tests", () => {
  test("Go: through helpers, TestMain and a method that a library calls; one command for a package", async () => {
    const alice = await repository(GO);
    expect(await affected(alice, "Of")).toEqual([
      "TestDirect",
      "TestHelped",
      "go test -C tax -run '^(TestHelped|TestDirect)$'",
    ]);
    expect((await affected(alice, "Open")).slice(0, -1)).toEqual(["TestDirect", "TestHelped", "TestPrinted"]);
    expect((await affected(alice, "label")).slice(0, -1)).toEqual(["TestPrinted"]);
    expect(await affected(alice, "Unused")).toEqual([]);
  });

  test("Python: through fixtures that use fixtures, and an inherited setUp", async () => {
    const alice = await repository(`
      --- shop.py
      def connect(): pass
      def reset(): pass
      --- tests/conftest.py
      import pytest
      from shop import connect
      @pytest.fixture
      def db(): return connect()
      @pytest.fixture(name="cart")
      def make_cart(db): return []
      --- tests/deep/test_cart.py
      import pytest
      def test_total(cart): pass
      @pytest.mark.usefixtures("db")
      def test_marked(): pass
      def test_alone(): db = 1
      --- other/test_out_of_scope.py
      def test_other(db): pass
      --- tests/test_reset.py
      import unittest
      from shop import reset
      class Base(unittest.TestCase):
          def setUp(self): reset()
      class ResetTest(Base):
          def test_clean(self): pass
    `);
    expect(await affected(alice, "connect")).toEqual([
      "test_marked",
      "test_total",
      "pytest tests/deep/test_cart.py::test_total tests/deep/test_cart.py::test_marked",
    ]);
    expect(await affected(alice, "reset")).toEqual(["ResetTest.test_clean", "pytest tests/test_reset.py"]);
  });

  test("TypeScript: a hook reaches the cases of its block, run by the nearest package's script", async () => {
    const alice = await repository(`
      --- web/package.json
      { "scripts": { "test": "vitest run" } }
      --- web/cart.ts
      export function clear() {}
      --- web/a.test.ts
      import { clear } from "./cart";
      describe("cart", () => {
        beforeEach(() => clear());
        test("is empty", () => {});
      });
      test("apart", () => {});
      --- web/b.test.ts
      import { clear } from "./cart";
      afterEach(() => clear());
      test("any", () => {});
      --- loose.test.ts
      import { clear } from "./web/cart";
      test("loose", () => clear());
    `);
    expect(await affected(alice, "clear")).toEqual([
      "any",
      "cart.is empty",
      "loose",
      "npm test --prefix web -- a.test.ts b.test.ts",
    ]);
    expect((await alice.run("affected-tests", { targets: ["clear"] })).no_command).toEqual(["loose.test.ts"]);
  });

  test("are by default those of the diff: changed tests, users of what is removed, and a word on data files", async () => {
    const alice = await repository(GO);
    alice.type("tax/tax.go", "func Of(n int) int { return n / 10 }\n", "");
    alice.type("tax/a_test.go", "Rate(1)", "Rate(2)");
    alice.write({ "tax/rates.csv": "10\n" });
    const { tests, not_followed } = await alice.run("affected-tests");
    expect(tests.map(({ depth, qualified_name }) => `${depth} ${qualified_name}`)).toEqual([
      "0 TestPrinted",
      "1 TestDirect",
      "2 TestHelped",
    ]);
    expect(not_followed).toEqual(["tax/rates.csv"]);
  });

  test("are not said to be none when an unresolved use further out may lead to the change", async () => {
    const alice = await repository({
      "shop.py": "def tax(): pass\nclass Cart:\n    def total(self): tax()\n",
      "test_shop.py": "def test_total(cart): cart.total()\n",
    });
    const answer = await alice.run("affected-tests", { targets: ["tax"] });
    expect(answer).toMatchObject({ tests: [], unresolved: { uses: [{ name: "total", path: "test_shop.py" }] } });
    expect(scriptLines(answer)).toEqual(["# May miss tests: 1 unresolved use, 0 files not in the graph"]);
    expect((await alice.run("affected-tests", { targets: ["tax"], unresolved: true })).tests).toMatchObject([
      { depth: 2 },
    ]);
  });

  test("are found at any depth, and through unresolved uses when asked", async () => {
    const chain = Array.from({ length: 40 }, (_, at) => `def f${at + 1}(): f${at}()\n`).join("");
    const alice = await repository({
      "chain.py": `def f0(): pass\n${chain}`,
      "test_chain.py": "from chain import f40\ndef test_far(): f40()\ndef test_blind(it): it.f0()\n",
    });
    expect((await alice.run("affected-tests", { targets: ["f0"] })).tests).toMatchObject([{ depth: 41 }]);
    expect((await alice.run("affected-tests", { targets: ["f0"], unresolved: true })).tests).toMatchObject([
      { qualified_name: "test_blind", confidence: "likely" },
      { qualified_name: "test_far", confidence: "exact" },
    ]);
  });
});

test("the export has a tests edge from each case to what it uses outside the tests, beside the call", async () => {
  const { edges } = await (await repository(GO)).run("graph.export");
  const from = (kind: string) =>
    edges.filter((edge) => edge.kind === kind).map((edge) => `${edge.from} ${edge.to} ${edge.line}`);
  expect(from("tests")).toEqual([
    "tax/a_test.go#TestPrinted tax/tax.go#Rate 6",
    "tax/b_test.go#TestDirect tax/tax.go#Of 3",
  ]);
  expect(from("calls")).toContain("tax/b_test.go#TestDirect tax/tax.go#Of 3");
});
