import { expect, test } from "vitest";
import { viewOf } from "../../testing/project.ts";
import { type Site, sitesIn, unresolvedKey } from "./sites.ts";

function describeSite(site: Site): string {
  const flags = (["viaField", "inImport", "viaAlias", "shorthand", "atLoad"] as const).filter((flag) => site[flag]);
  const target = site.target ? `${site.target.path}#${site.target.name}` : site.status;
  return [site.line, site.text, site.kind, target, ...flags].join(" ");
}

async function checkSites(path: string, fixture: string, expected: string[]) {
  expect((await sitesIn(await viewOf(fixture), path)).map(describeSite)).toEqual(expected);
}

test("tells aliases, shorthands and each kind of unresolved name apart in TypeScript", () =>
  checkSites(
    "b.ts",
    `
    --- a.ts
    export function rate() {}
    export class Box { size = 1 }
    --- b.ts
    import { rate, rate as vat, gone, Box } from "./a";
    import { outer } from "pkg";
    export const table = { rate };
    function f(box: Box, any) {
      vat(); outer(); unbound(); parseInt("1");
      box.size; box.lost; any.thing();
    }
  `,
    [
      "1 rate imports a.ts#rate inImport atLoad",
      "1 rate imports a.ts#rate inImport atLoad",
      "1 gone imports missing inImport atLoad",
      "1 Box imports a.ts#Box inImport atLoad",
      "2 outer imports external inImport atLoad",
      "3 rate references a.ts#rate shorthand atLoad",
      "4 Box uses_type a.ts#Box",
      "5 vat calls a.ts#rate viaAlias",
      "5 outer calls external",
      "5 unbound calls missing",
      "5 parseInt calls external",
      "6 size references a.ts#Box viaField",
      "6 lost references missing",
      "6 thing calls unknown",
    ],
  ));

test("finds Python's names in quoted annotations and in __all__", () =>
  checkSites(
    "b.py",
    `
    --- a.py
    class Box:
        def open(self): pass
    --- b.py
    import a
    from a import Box
    __all__ = ["Box"]
    def f(box: "a.Box"):
        box.open()
        a.gone()
  `,
    [
      "1 a imports a.py# inImport atLoad",
      "2 Box imports a.py#Box inImport atLoad",
      "3 Box imports a.py#Box inImport atLoad",
      "4 a references a.py# atLoad",
      "4 Box uses_type a.py#Box",
      "5 open calls a.py#Box.open",
      "6 a references a.py#",
      "6 gone calls missing",
    ],
  ));

test("gives a Go call its qualifier, its arguments and its target's signature", async () => {
  const text = 'package main\nimport "m/tax"\nfunc main() { tax.Rate("de", n, 2) }\n';
  const view = await viewOf({
    "go.mod": "module m\n",
    "tax/tax.go": "package tax\nfunc Rate(land string, years ...int) (float64, error) { return 0, nil }\n",
    "main.go": text,
  });
  const sites = await sitesIn(view, "main.go");
  expect(sites.map(describeSite)).toEqual([
    "2 m/tax imports tax/tax.go# inImport atLoad",
    "3 tax references tax/tax.go#",
    "3 Rate calls tax/tax.go#Rate",
    "3 n references missing",
  ]);
  const { qualifier, call } = sites[2];
  expect(text.slice(qualifier.start, qualifier.end)).toBe("tax.");
  expect(call).toEqual({
    arguments: { positional: ["string", undefined, "number"], keywords: [], spread: false },
    signatures: [
      {
        parameters: [
          { name: "land", optional: false, variadic: false, keywordOnly: false, type: "string" },
          { name: "years", optional: false, variadic: true, keywordOnly: false, type: "int" },
        ],
        results: ["float64", "error"],
      },
    ],
  });
});

test("leaves the receiver out of a Python signature, unless the call passes it", async () => {
  const view = await viewOf(`
    --- a.py
    class Box:
        def __init__(self, size, *rest, deep=False, **options): pass
        def open(self, key): pass
    Box(1, deep=True).open("k")
    Box.open(None, "k")
    @dataclass
    class Point:
        x: int
        y: int = 0
    Point(1)
  `);
  const calls = (await sitesIn(view, "a.py")).flatMap(({ call }) => call ?? []);
  const spelled = ({ name, variadic, keywordOnly, optional }) =>
    `${keywordOnly ? "*" : ""}${variadic ? "..." : ""}${name}${optional ? "?" : ""}`;
  expect(calls.map(({ signatures }) => signatures[0].parameters.map(spelled).join(" "))).toEqual([
    "size ...rest *deep? *...options",
    "key",
    "self key",
    "x y?",
  ]);
  expect(calls[0].arguments).toEqual({ positional: ["number"], keywords: ["deep"], spread: false });
});

test("files a use that could not be resolved under its name, and not one that leads outside", async () => {
  const view = await viewOf({ "a.py": "def f(x):\n    x.save()\n", "b.py": "import os\nos.save()\n" });
  expect([...(await view.filesWithKeys([unresolvedKey("save")])).values()]).toEqual([["a.py"]]);
});
