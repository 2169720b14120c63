import { expect, test } from "vitest";
import { checksFor } from "../../testing/refactoring.ts";
import { moveSymbol, renameSymbol } from "./index.ts";

const { check, run } = checksFor(renameSymbol);

test("Java: a method with its overloads, overrides, references and static imports", async () => {
  await check(
    "a/Job.java#Job.run",
    "start",
    `
    --- a/Job.java
    package a;
    public interface Job { void «run→start»(); static void «run→start»(Job job) { job.«run→start»(); } }
    --- b/Use.java
    package b;
    import static a.Job.«run→start»;
    import a.Job;
    class Other { void run() {} }
    class Use {
      Job made = new Job() { @Override public void «run→start»() {} };
      void go(Other other) { «run→start»(made); other.run(); Runnable later = made::«run→start»; }
    }
  `,
  );
});

test("C#: a class with its constructors, and an extension method", async () => {
  const files = (type: string, method: string): string => `
    --- A.cs
    namespace N;
    class ${type} { public ${type}() {} ~${type}() {} }
    static class Ext { public static void ${method}(this ${type} it) {} }
    --- B.cs
    using N;
    class Use { void Go() { ${type} it = new(); new ${type}().${method}(); Ext.${method}(it); } }
  `;
  await check("A.cs#Cart", "Basket", files("«Cart→Basket»", "Pay"));
  await check("A.cs#Ext.Pay", "Settle", files("Cart", "«Pay→Settle»"));
});

test("PHP: a method in a callable, and a list of the uses that could not be told", async () => {
  const { left } = await check(
    "a.php#Job.run",
    "start",
    `
    --- a.php
    <?php
    class Job { function «run→start»() {} }
    function go(Job $job, $any) { $job->«run→start»(); array_map([$job, '«run→start»'], []); $any->run(); }
  `,
  );
  expect(left).toMatchObject([{ address: "a.php#go" }]);
});

test.each([
  ["A.java#A", "class A {}", /its file/],
  ["A.java#A.A", "class A { A() {} }", /constructor/],
  [
    "A.java#A.run",
    "class B extends Thread {} class A extends B { @Override public void run() {} }",
    /outside the tree/,
  ],
  ["A.java#I.size", "interface I { int size(); } record R(int size) implements I {}", /as a field/],
  ["A.cs#A", "partial class A {}", /partial/],
  ["A.cs#A.Color", "class A { Color Color { get; } }", /as its type/],
  ["A.php#A", "<?php class A {}", /autoloader/],
  ["A.cs#B.Size", "class B { int Size => 1; object V() => new { Id = 1, this.Size }; }", "anonymous object"],
])("refuses to rename %s in `%s`", async (address, text, reason) => {
  await expect(run(address, "Fresh", { [address.split("#")[0] ?? ""]: text })).rejects.toThrow(reason);
});

test("refuses a name that another file of the namespace has", async () => {
  const files = { "a/A.cs": "namespace N; class A {}", "b/B.cs": "namespace N; class B {}" };
  await expect(run("a/A.cs#A", "B", files)).rejects.toThrow(/already has B/);
});

test("refuses to move", async () => {
  const moving = checksFor(moveSymbol).run("A.java#B", "C.java", { "A.java": "class A {}\nclass B {}\n" });
  await expect(moving).rejects.toThrow(/does not move symbols between Java files/);
});
