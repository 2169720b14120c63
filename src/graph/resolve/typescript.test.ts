import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

const TWO = `
    --- two.ts
    export class A { do() {} }
    export class B { do() {} }`;

test("types flow through containers, promises, destructuring and callbacks", () =>
  checkEdges(
    `${TWO}
    --- use.ts
    import type { A, B } from "./two";
    function mapped(xs: A[], b: B) { xs.map(() => b).forEach((x) => x.do()); }
    function entries(m: Map<A, B>) { for (const [a] of m) a.do(); }
    function promised(p: Promise<{ b: B }>) { p.then(({ b }) => b.do()); }
    async function all(ps: Promise<A>[]) { (await Promise.all(ps))[0].do(); }
    function record(r: Record<string, B>) { Object.values(r).at(0)?.do(); }
    function later(a: A) { const f = () => x.do(); const x = a; }
    function assigned(b: B) { let x; x = b; x.do(); }
    function untyped(x) { x.do(); }
  `,
    [
      "mapped calls two.ts#B.do",
      "entries calls two.ts#A.do",
      "promised calls two.ts#B.do",
      "all calls two.ts#A.do",
      "record calls two.ts#B.do",
      "later calls two.ts#A.do",
      "assigned calls two.ts#B.do",
    ],
  ));

test("instanceof and type guards narrow, and a union is only likely", () =>
  checkEdges(
    `${TWO}
    --- use.ts
    import { A, B } from "./two";
    declare function isB(x: unknown): x is B;
    function either(x: A | B) { x.do(); }
    function tested(x: A | B) { if (x instanceof A) x.do(); }
    function guarded(o: { x: unknown }) { if (!isB(o.x)) throw 1; o.x.do(); }
  `,
    [
      "either calls two.ts#A.do?",
      "either calls two.ts#B.do?",
      "tested calls two.ts#A.do",
      "guarded calls isB",
      "guarded calls two.ts#B.do",
    ],
  ));

test("generics are inferred through overloads, indexed and conditional types, and the expected result", () =>
  checkEdges(
    `${TWO}
    --- use.ts
    import type { A, B } from "./two";
    declare function pick(f: () => void): A;
    declare function pick(n: number): B;
    declare function inner<T extends { item: unknown }>(box: T): T["item"];
    type Item<T> = T extends Array<infer I> ? I : never;
    declare function handler<T>(f: (value: T) => void): (value: T) => void;
    function overloaded() { pick(1).do(); }
    function indexed(a: A) { inner({ item: a }).do(); }
    function conditional(b: Item<B[]>) { b.do(); }
    const expected: (value: A) => void = handler((a) => a.do());
  `,
    [
      "overloaded calls pick",
      "overloaded calls two.ts#B.do",
      "indexed calls inner",
      "indexed calls two.ts#A.do",
      "conditional calls two.ts#B.do",
      "expected calls handler",
      "expected calls two.ts#A.do",
    ],
  ));

test("a type, a value and a namespace of one name are told apart", () =>
  checkEdges(
    `
    --- a.ts
    export interface Shape extends Shape.Base {}
    export namespace Shape {
      export interface Base { area(): number }
      export function unit(): Shape { return helper(); }
      function helper(): any {}
    }
    function helper() {}
    function use() { Shape.unit().area(); }
  `,
    [
      "Shape~2.unit calls Shape~2.helper",
      "use calls Shape~2.unit",
      "use calls Shape~2.Base.area",
      "Shape extends Shape~2.Base",
    ],
  ));

test("methods point at what they override or implement, also for a subclass that adds the interface", () =>
  checkEdges(
    `
    --- a.ts
    interface Sink { write(): void; flush(): void }
    class Base { constructor() {} write() {} flush() {} }
    class Disk extends Base implements Sink { constructor() { super(); } flush() { super.flush(); } }
  `,
    [
      "Disk extends Base",
      "Disk implements Sink",
      "Disk.flush extends Base.flush",
      "Disk.flush implements Sink.flush",
      "Base.write implements Sink.write",
      "Disk.constructor calls Base",
      "Disk.constructor calls Base.constructor",
      "Disk.flush calls Base.flush",
    ],
  ));

test("CommonJS classes, prototypes and assigned fields resolve", () =>
  checkEdges(
    `
    --- store.js
    module.exports = class Store { save() {} };
    --- queue.js
    function Queue() {}
    Queue.prototype.push = function () { this.grow(); };
    Queue.prototype.grow = function () {};
    exports.Queue = Queue;
    exports.make = function () { return new Queue(); };
    --- app.js
    const Store = require("./store");
    class App {
      start() { this.store = new Store(); }
      stop() { this.store.save(); }
    }
    function run() { const { make } = require("./queue"); make().push(); }
  `,
    [
      "App.start calls store.js#Store",
      "App.stop calls store.js#Store.save",
      "run calls queue.js#make",
      "run calls queue.js#Queue.push",
      "make calls Queue",
      "Queue.push calls Queue.grow",
    ],
  ));

test("a package's built files lead to their sources, and scripts and augmentations are seen everywhere", () =>
  checkEdges(
    `
    --- kit/package.json
    { "name": "@x/kit", "exports": { "./*": { "types": "./out/*.d.ts", "default": "./out/*.js" } } }
    --- kit/tsconfig.json
    { "compilerOptions": { "rootDir": "code", "outDir": "out" } }
    --- kit/code/tool.ts
    export interface Tool { use(): void }
    --- package.json
    { "imports": { "#lib/*": "./lib/*.js" } }
    --- lib/log.ts
    export default function () {}
    --- globals.d.ts
    declare function announce(): void;
    declare module "legacy" { export function old(): void }
    --- app.ts
    import type { Tool } from "@x/kit/tool";
    import log from "#lib/log";
    import { old } from "legacy";
    declare module "@x/kit/tool" { interface Tool { clean(): void } }
    function run(tool: Tool) { tool.use(); tool.clean(); log(); announce(); old(); }
  `,
    [
      "run calls kit/code/tool.ts#Tool.use",
      "run calls @x/kit/tool.Tool.clean",
      "run calls lib/log.ts#default",
      "run calls globals.d.ts#announce",
      "run calls globals.d.ts#legacy.old",
    ],
  ));

test("an object of functions passes calls on, and its own members count toward it", () =>
  checkEdges(
    `
    --- a.ts
    export function send() {}
    --- b.ts
    import * as a from "./a";
    function local() {}
    const api = { ...a, local, inline() {} };
    function spread() { api.send(); }
    function shorthand() { api.local(); }
    function inline() { api.inline(); }
  `,
    ["spread calls a.ts#send", "shorthand calls local"],
  ));

test("React's hooks, assertions and arrays that start out empty carry types", () =>
  checkEdges(
    `${TWO}
    --- use.tsx
    import { createContext, useContext, useMemo, useRef, useState } from "react";
    import type { A, B } from "./two";
    declare function assertA(x: unknown): asserts x is A;
    const Shared = createContext<B | null>(null);
    function state() { const [a] = useState<A>(); a.do(); }
    function memo(b: B) { useRef(useMemo(() => b, [])).current.do(); }
    function context() { useContext(Shared)?.do(); }
    function asserted(x: unknown) { assertA(x); x.do(); }
    function pushed(a: A) { const all = []; all.push(a); all[0].do(); }
  `,
    [
      "state calls two.ts#A.do",
      "memo calls two.ts#B.do",
      "context calls two.ts#B.do",
      "asserted calls assertA",
      "asserted calls two.ts#A.do",
      "pushed calls two.ts#A.do",
    ],
  ));
