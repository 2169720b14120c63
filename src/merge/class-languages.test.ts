import { expect, test } from "vitest";
import { merge, versionsOf } from "../testing/merges.ts";

const outcomeOf = async (path: string, template: string) => {
  const [base = "", ours = "", theirs = "", merged = ""] = versionsOf(template);
  return { ...(await merge(path, [base, ours, theirs], { contracts: true })), merged };
};

test.each([
  ["imports", "A.java", "import a.A;\n«¦import a.B;\n¦import a.C;\n¦import a.B;\nimport a.C;\n»\nclass X {}\n"],
  [
    "overloads",
    "A.java",
    "class A {\n  void f() {}\n«¦  void f(int a) {}\n¦  void f(String a) {}\n¦  void f(int a) {}\n  void f(String a) {}\n»}\n",
  ],
  [
    "a field and a method of one name",
    "A.java",
    "class A {\n  int a;\n«¦  int b;\n¦  void b() {}\n¦  int b;\n  void b() {}\n»}\n",
  ],
  [
    "an enum's constant and its methods",
    "A.java",
    "enum A {\n  X«¦, Y¦¦, Y»;\n  void f() {}\n«¦  void g() {}\n¦  void h() {}\n¦  void g() {}\n  void h() {}\n»}\n",
  ],
  ["interfaces", "A.java", "class A implements I«¦, J¦, K¦, J, K» {}\n"],
  [
    "usings and members in a namespace",
    "A.cs",
    "using A;\n«¦using B;\n¦using C;\n¦using B;\nusing C;\n»\nnamespace N\n{\n  class X\n  {\n    int a;\n«¦    int P { get; }\n¦    void M() { }\n¦    int P { get; }\n    void M() { }\n»  }\n}\n",
  ],
  [
    "members on either side of an #endif",
    "A.cs",
    "class X\n{\n#if A\n  void A() { }\n«¦  void B() { }\n¦¦  void B() { }\n»#endif\n«¦¦  void C() { }\n¦  void C() { }\n»}\n",
  ],
  ["enum members with values", "A.cs", "enum E\n{\n  A = 1,\n«¦  B = 2,\n¦  C = 4,\n¦  B = 2,\n  C = 4,\n»}\n"],
  [
    "a group of uses, and functions",
    "a.php",
    "<?php\nuse A\\{B«¦, C¦, D¦, C, D»};\n\nfunction f() {}\n«¦function g() {}\n¦function h() {}\n¦function g() {}\nfunction h() {}\n»",
  ],
  [
    "functions above the first",
    "a.php",
    "<?php\n«¦function g() {}\n¦function h() {}\n¦function g() {}\nfunction h() {}\n»function f() {}\n",
  ],
  [
    "keyed entries",
    "a.php",
    "<?php\nreturn [\n  'a' => 1,\n«¦  'b' => 2,\n¦  'c' => 3,\n¦  'b' => 2,\n  'c' => 3,\n»];\n",
  ],
])("merges %s in %s", async (_name, path, template) => {
  const { text, conflicts, merged } = await outcomeOf(path, template);
  expect({ text, conflicts }).toEqual({ text: merged, conflicts: [] });
});

const APART = "\n  int p;\n  int q;\n  int r;\n";

test.each([
  ["two imports of one name", "A.java", "import a.A;\n«¦import a.List;\n¦import b.List;\n»\nclass X {}\n"],
  [
    "overloads that erase alike",
    "A.java",
    `class A {«¦\n  void f(List<A> a) {}¦»${APART}«¦¦  void f(List<B> b) {}\n»}\n`,
  ],
  ["new enum constants", "A.java", "enum A {\n  X,\n«¦  Y,\n¦  Z,\n»}\n"],
  ["a shifted ordinal", "A.java", "enum A {\n«¦  V,\n¦»  W,\n  X,\n  Y,\n«¦¦  Z,\n»  ;\n  void f() {}\n}\n"],
  ["two initializers", "A.java", "class A {\n  int a;\n«¦  static { f(); }\n¦  static { g(); }\n»}\n"],
  ["a new parameter and a new call", "A.java", `class A {\n  void f(«¦int a¦») {}${APART}«¦¦  void g() { f(); }\n»}\n`],
  [
    "a new constructor and a new use",
    "A.java",
    `class A {«¦\n  A(int a) {}¦»${APART}«¦¦  A g() { return new A(); }\n»}\n`,
  ],
  [
    "a dropped import and a new use",
    "A.java",
    `«import a.List;\n¦¦import a.List;\n»class A {${APART}«¦¦  List all;\n»}\n`,
  ],
  [
    "a removed field and a new use",
    "A.java",
    `class A {«\n  int n;¦¦\n  int n;»${APART}«¦¦  int g() { return n; }\n»}\n`,
  ],
  [
    "a new abstract method and a new implementer",
    "A.java",
    `interface I {\n  void f();\n«¦  void g();\n¦»}\nclass Z {${APART}}\n«¦¦class B implements I { public void f() {} }\n»`,
  ],
  ["new enum members", "A.cs", "enum E\n{\n  A,\n«¦  B,\n¦  C,\n»}\n"],
  ["one enum value twice", "A.cs", "enum E\n{\n  A = 1,\n«¦  B = 2,\n¦  C = 2,\n»}\n"],
  ["a renamed property and a new use", "A.cs", `class A {\n  int «P¦Q¦P» { get; }${APART}«¦¦  int G() => P;\n»}\n`],
  [
    "one method in two cases",
    "a.php",
    "<?php\nclass A {\n  public $a;\n«¦  function run() {}\n¦  function Run() {}\n»}\n",
  ],
  [
    "a new parameter and a new call",
    "a.php",
    "<?php\nfunction f(«¦$a¦») {}\n\nfunction p() {}\n\nfunction q() {}\n«¦¦function g() { f(); }\n»",
  ],
  ["markup at one place", "a.php", "<p><?= $a ?></p>\n«¦<b>x</b>\n¦<i>y</i>\n»<p><?= $b ?></p>\n"],
])("refuses %s in %s", async (_name, path, template) => {
  const { text, isMarked } = await outcomeOf(path, template);
  expect(isMarked, text).toBe(true);
});
