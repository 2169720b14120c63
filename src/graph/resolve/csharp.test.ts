import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

test("names come from enclosing namespaces, usings, aliases and the project's global usings", () =>
  checkEdges(
    `
    --- lib/Lib.cs
    namespace Shop.Text { public static class Words { public static void Trim() {} public static void Pad() {} } }
    namespace Other { public static class Words { public static void Trim() {} } }
    namespace Shop { public class Root { public static void Boot() {} } }
    --- one/one.csproj
    <Project />
    --- one/Usings.cs
    global using Shop.Text;
    --- one/A.cs
    using W = Other.Words;
    using static Shop.Text.Words;
    namespace Shop.App;
    class A {
      void Global() => Words.Trim();
      void Alias() => W.Trim();
      void Static() => Pad();
      void Outer() => Root.Boot();
      void Relative() => Text.Words.Pad();
      void Full() => global::Other.Words.Trim();
    }
    --- two/two.csproj
    <Project><ItemGroup><Using Include="Other" /></ItemGroup></Project>
    --- two/B.cs
    class B { void Run() => Words.Trim(); }
    `,
    [
      "A.Global calls lib/Lib.cs#Words.Trim",
      "A.Alias calls lib/Lib.cs#Words~2.Trim",
      "A.Static calls lib/Lib.cs#Words.Pad",
      "A.Outer calls lib/Lib.cs#Root.Boot",
      "A.Relative calls lib/Lib.cs#Words.Pad",
      "A.Full calls lib/Lib.cs#Words~2.Trim",
      "B.Run calls lib/Lib.cs#Words~2.Trim",
    ],
  ));

test("an extension method needs its namespace and a fitting receiver, and yields to a member", () =>
  checkEdges(
    `
    --- X.cs
    using System.Collections.Generic;
    using Near;
    public class Order { public void Ship() {} }
    public class User { public void Greet() {} }
    namespace Near {
      public static class Ext {
        public static void Show(this Order order) {}
        public static void Show(this User user) {}
        public static void Ship(this Order order) {}
        public static T Pick<T>(this IEnumerable<T> all) => default;
      }
    }
    namespace Far { public static class Hidden { public static void Show(this string text) {} } }
    class Use {
      void Typed(User user) => user.Show();
      void Member(Order order) => order.Ship();
      void Generic(List<User> users) => users.Pick().Greet();
      void Unseen(string text) => text.Show();
      void Unknown() => Outside.Make().Ship();
    }
    `,
    [
      "Use.Typed calls Ext.Show~2",
      "Use.Member calls Order.Ship",
      "Use.Generic calls Ext.Pick",
      "Use.Generic calls User.Greet",
      "Use.Unknown calls Ext.Ship?",
    ],
  ));

test("only a virtual member is overridden, and a generic type is not its namesake", () =>
  checkEdges(
    `
    --- X.cs
    interface IJob { void Run(); int Size { get; } }
    class Job { public virtual void Run() {} public void Stop() {} }
    class Job<T> : Job, IJob {
      public override void Run() {}
      public void Stop() {}
      int IJob.Size => 1;
    }
    `,
    [
      "Job~2 extends Job",
      "Job~2 implements IJob",
      "Job~2.Run extends Job.Run",
      "Job~2.Run implements IJob.Run",
      "Job~2.Size implements IJob.Size",
    ],
  ));

test("types pass through await, LINQ, out variables, patterns, tuples and target-typed new", () =>
  checkEdges(
    `
    --- Item.cs
    partial class Item { public Item(int size) {} public void A() {} public void B() {} public void C() {} }
    --- Item.More.cs
    partial class Item { public void D() { A(); } public void E() {} public Item Next { get; set; } }
    --- Use.cs
    class Use(Dictionary<string, Item> byName) {
      async Task Awaited(Task<List<Item>> task) { foreach (var item in await task) item?.A(); }
      void Linq(Item[] all) => all.Select(x => x.Next).Where(x => x != null).First().B();
      void Out() { if (byName.TryGetValue("a", out var item)) item.C(); }
      void Pattern(object any) { if (any is Item { Next: var next }) next.D(); }
      void Tuple((int, Item) pair) { var (_, item) = pair; item.E(); }
      Item Made() => new(1);
      void Shadowed(Item item) { Made(); void Made() {} }
    }
    `,
    [
      "Item.D calls Item.cs#Item.A",
      "Use.Awaited calls Item.cs#Item.A",
      "Use.Linq calls Item.cs#Item.B",
      "Use.Out calls Item.cs#Item.C",
      "Use.Pattern calls Item.More.cs#Item.D",
      "Use.Tuple calls Item.More.cs#Item.E",
      "Use.Made calls Item.cs#Item",
      "Use.Made calls Item.More.cs#Item",
      "Use.Made calls Item.cs#Item.Item",
    ],
  ));

test("both branches of an #if are read, and overloads go by names, defaults and type arguments", () =>
  checkEdges(
    `
    --- X.cs
    class Log {
      void Write(string text, int level = 0) {}
      void Write<T>(T value) {}
      void Write(bool flag, params object[] rest) {}
      void Run() {
    #if DEBUG
        Write("a", level: 1);
    #else
        Write<int>(1);
    #endif
      }
      void Packed() => this.Write(true, this, 2);
    }
    `,
    ["Log.Run calls Log.Write", "Log.Run calls Log.Write~2", "Log.Packed calls Log.Write~3"],
  ));
