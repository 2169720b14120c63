import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

test("an import beats the own package, which beats a wildcard", () =>
  checkEdges(
    `
    --- a/Box.java
    package a;
    public class Box { public void open() {} public static class Lid { public static void lift() {} } }
    --- b/Box.java
    package b;
    public class Box { public void open() {} }
    --- b/Own.java
    package b;
    import a.*;
    class Own { void run(Box box) { box.open(); a.Box.Lid.lift(); } }
    --- b/Named.java
    package b;
    import a.Box;
    import static a.Box.Lid.lift;
    class Named { Box box; void run() { this.box.open(); } void up() { lift(); } }
    `,
    [
      "Own.run calls b/Box.java#Box.open",
      "Own.run calls a/Box.java#Box.Lid.lift",
      "Named.run calls a/Box.java#Box.open",
      "Named.up calls a/Box.java#Box.Lid.lift",
    ],
  ));

test("overloads are told apart by arity and by argument type, across bases", () =>
  checkEdges(
    `
    --- Out.java
    class Base { void put(int n) {} void put(Object any) {} }
    class Out extends Base {
      Out() { this("x"); }
      Out(String name) {}
      void put(String text) {}
      void put(Base other) {}
      void put(String format, Object... rest) {}
      void text() { put("a" + 1); }
      void number() { put('c'); }
      void subtype() { put(new Out("y")); }
      void outside(java.io.File file) { put(file); }
      void packed() { put("%s %s", 1, 2); }
      void unsure(java.io.File file) { super.put(file.length()); }
    }
    `,
    [
      "Out.Out calls Out.Out~2",
      "Out.text calls Out.put",
      "Out.number calls Base.put",
      "Out.subtype calls Out",
      "Out.subtype calls Out.Out~2",
      "Out.subtype calls Out.put~2",
      "Out.outside calls Base.put~2",
      "Out.packed calls Out.put~3",
      "Out.unsure calls Base.put?",
      "Out.unsure calls Base.put~2?",
    ],
  ));

test("a method overrides only the one with its parameters, also for an heir's interface", () =>
  checkEdges(
    `
    --- Sink.java
    interface Sink<T> { void take(T item); void take(int count); }
    class Words implements Sink<String> { public void take(String word) {} public void take(long other) {} }
    class Plain { public void take(int count) {} private void hidden() {} }
    abstract class Both extends Plain implements Sink<Words> { void hidden() {} }
    `,
    [
      "Words implements Sink",
      "Words.take implements Sink.take",
      "Both extends Plain",
      "Both implements Sink",
      "Plain.take implements Sink.take~2",
    ],
  ));

test("types pass through collections, streams, lambdas, patterns and records", () =>
  checkEdges(
    `
    --- Use.java
    import java.util.*;
    class Item { Item next; Item next() { return next; } void a() {} void b() {} void c() {} void d() {} void e() {} }
    class Decoy { void a() {} void b() {} }
    interface Visitor { void visit(Item item); }
    record Pair<T>(T left) {}
    class Use {
      void each(Visitor visitor) {}
      void loop(Map<String, List<Item>> all) { for (var item : all.get("k")) item.a(); }
      void stream(List<Item> all) { all.stream().map(Item::next).map(x -> x.next).forEach(x -> x.b()); }
      void own() { each(item -> item.c()); }
      void pattern(Object any) { if (any instanceof Item item) item.d(); }
      void component(Pair<Item[]> pair) { pair.left()[0].e(); }
      void unknown(Object any) { Missing.find().a(); }
    }
    `,
    [
      "Use.loop calls Item.a",
      "Use.stream calls Item.b",
      "Use.own calls Use.each",
      "Use.own calls Item.c",
      "Use.pattern calls Item.d",
      "Use.component calls Item.e",
    ],
  ));

test("an inner or anonymous class's method hides the outer one", () =>
  checkEdges(
    `
    --- Outer.java
    class Outer {
      void log() {}
      void only() {}
      class Inner { void log() {} void near() { log(); only(); } void far() { Outer.this.log(); } }
      Object made() { return new Object() { void log() {} void run() { log(); only(); } }; }
    }
    `,
    [
      "Outer.Inner.near calls Outer.Inner.log",
      "Outer.Inner.near calls Outer.only",
      "Outer.Inner.far calls Outer.log",
      "Outer.made calls Outer.only",
    ],
  ));
