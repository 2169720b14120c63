import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

const TWO = `
    --- two.py
    class A:
        def do(self): pass
    class B:
        def do(self): pass`;

test("types flow through fields, inferred returns, containers, with and narrowing", () =>
  checkEdges(
    `${TWO}
    --- use.py
    from contextlib import contextmanager
    from typing import Iterator, Mapping
    from two import A, B
    class Holder:
        def keep(self, a: A): self.a = a
        def get(self): return self.a
        def clear(self): self.all = {}
        def put(self, b: B): self.all["key"] = b
    def stored(h: Holder): h.all["key"].do()
    def field(h: Holder): h.get().do()
    def looped(m: Mapping[str, list[B]]):
        for _, bs in m.items(): [b.do() for b in bs]
    @contextmanager
    def opened() -> Iterator[A]: yield
    def managed():
        with opened() as a: a.do()
    def narrowed(x):
        if not isinstance(x, B): return
        x.do()
    def matched(x):
        match x:
            case A() as a: a.do()
    def sorted_by(xs: list[A]):
        found = []
        for x in sorted(xs): found.append(x)
        found[0].do()
    def untyped(x): x.do()
  `,
    [
      "stored calls two.py#B.do",
      "field calls Holder.get",
      "field calls two.py#A.do",
      "looped calls two.py#B.do",
      "managed calls opened",
      "managed calls two.py#A.do",
      "narrowed calls two.py#B.do",
      "matched calls two.py#A.do",
      "sorted_by calls two.py#A.do",
    ],
  ));

test("an assignment replaces a local's type, and one in a branch adds to it", () =>
  checkEdges(
    `${TWO}
    --- use.py
    from two import A, B
    def replaced(a: A, b: B):
        x = a
        x = b
        x.do()
    def either(a: A, b: B, test):
        x = a
        if test: x = b
        x.do()
  `,
    ["replaced calls two.py#B.do", "either calls two.py#A.do?", "either calls two.py#B.do?"],
  ));

test("type variables, Self and cls carry the receiver's type", () =>
  checkEdges(
    `${TWO}
    --- use.py
    from typing import Generic, Type, TypeVar
    from two import A, B
    T = TypeVar("T")
    class Box(Generic[T]):
        def get(self) -> T: ...
        @classmethod
        def make(cls): return cls()
    class OfA(Box[A]):
        def own(self): pass
    def build(kind: Type[T]) -> T: ...
    def inherited(box: OfA): box.get().do()
    def made(): OfA.make().own()
    def built(): build(B).do()
  `,
    [
      "Box.make calls Box",
      "inherited calls Box.get",
      "inherited calls two.py#A.do",
      "made calls Box.make",
      "made calls OfA.own",
      "built calls build",
      "built calls two.py#B.do",
    ],
  ));

test("a diamond is searched in resolution order, and a base from outside makes what follows it only likely", () =>
  checkEdges(
    `
    --- a.py
    from outside import Mixin
    class Top:
        def f(self): pass
    class Left(Top): pass
    class Right(Top):
        def f(self): pass
    class Both(Left, Right):
        def g(self): self.f()
    class Mixed(Mixin, Top):
        def g(self): self.f()
  `,
    ["Both.g calls Right.f", "Mixed.g calls Top.f?"],
  ));

test("constructing reaches the class and its own constructor, and refers to an inherited one", () =>
  checkEdges(
    `
    --- a.py
    class Base:
        def __init__(self): pass
    class Sub(Base): pass
    def own(): Base()
    def inherited(): Sub()
  `,
    ["own calls Base", "own calls Base.__init__", "inherited calls Sub", "inherited references Base.__init__"],
  ));

test("methods point at what they override, and at the protocols that their class fits", () =>
  checkEdges(
    `
    --- a.py
    from typing import Protocol
    class Sink(Protocol):
        def write(self): ...
        def flush(self): ...
    class Disk:
        def write(self): pass
        def flush(self): pass
    class Fast(Disk):
        def write(self): pass
    class Pen:
        def write(self): pass
  `,
    [
      "Disk implements Sink?",
      "Fast implements Sink?",
      "Disk.write implements Sink.write?",
      "Disk.flush implements Sink.flush?",
      "Fast.write implements Sink.write?",
      "Fast extends Disk",
      "Fast.write extends Disk.write",
    ],
  ));

test("imports inside functions, wildcards, namespace packages and configured roots resolve", () =>
  checkEdges(
    `
    --- svc/pyproject.toml
    [tool.poetry]
    packages = [{ include = "shop", from = "lib" }]
    --- svc/lib/shop/__init__.py
    from .tax import *
    --- svc/lib/shop/tax.py
    import json
    def rate(): json.loads()
    def _hidden(): pass
    --- svc/lib/shop/json.py
    def loads(): pass
    --- space/tools/run.py
    def go(): pass
    --- python/unlisted/__init__.py
    def find(): pass
    --- app.py
    import space.tools.run, unlisted
    def found(): unlisted.find()
    def late():
        from shop import rate as r, _hidden
        r(); _hidden()
    def dotted(): space.tools.run.go()
  `,
    [
      "late calls svc/lib/shop/tax.py#rate",
      "dotted calls space/tools/run.py#go",
      "found calls python/unlisted/__init__.py#find",
    ],
  ));
