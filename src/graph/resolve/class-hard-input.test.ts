import { test } from "vitest";
import { checkEdges } from "../../testing/edges.ts";

const CYCLE = "class B extends C {} class C extends B {}";

test.each([
  ["A.java", `${CYCLE} class A extends B { void f() {} void g() { f(); x = x«.a()» «&& x»; } }`],
  ["A.cs", `${CYCLE.replaceAll("extends", ":")} class A : B { void f() {} void g() { f(); x = x«.a()» «&& x»; } }`],
  ["a.php", `<?php ${CYCLE} class A extends B { function f() {} function g() { $this->f(); $x«->a()» «&& $x»; } }`],
])("%s: a cycle of bases and very long chains cost no other edge", (path, template) =>
  checkEdges(`--- ${path}\n${template.replace(/«(.*?)»/g, (_all, link) => link.repeat(5000))}\n`, ["A.g calls A.f"]),
);
