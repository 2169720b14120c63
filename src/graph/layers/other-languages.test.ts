import { expect, test } from "vitest";
import { edgesIn } from "../../testing/edges.ts";

const SYSTEM = {
  "s.sql": "CREATE TABLE pets (id INT);",
  ".env.example": "KEY=\n",
  "web.ts": 'export const call = () => fetch("/api/pets/1");',
};

test.each([
  [
    "Pets.java",
    "Pets.show",
    `@RequestMapping("/api/pets")
class Pets {
  @GetMapping("/{id}")
  String show(int id) { return db.query("SELECT id " + "FROM pets", System.getenv("KEY")); }
}`,
  ],
  [
    "Pets.cs",
    "PetsController.Show",
    `[Route("api/[controller]")]
class PetsController {
  [HttpGet("{id}")]
  string Show(int id) { return db.Query($@"SELECT id
    FROM pets WHERE id = {id}", Environment.GetEnvironmentVariable("KEY")); }
}`,
  ],
  [
    "pets.rs",
    "show",
    `fn app() -> Router { Router::new().route("/api/pets/:id", get(show)) }
fn show<'a>(db: &'a Db) { sqlx::query!(r#"SELECT id FROM pets"#, std::env::var("KEY").unwrap()); }`,
  ],
  [
    "pets.php",
    "show",
    `<?php
#[Route("/api/pets/{id}")]
function show($db) { $db->query('SELECT id ' . 'FROM pets', getenv('KEY')); }`,
  ],
])("%s serves a route, runs a query and reads a variable", async (path, name, code) => {
  expect(await edgesIn({ ...SYSTEM, [path]: code }, ["uses_api", "uses_table", "uses_env"])).toEqual(
    [
      `${name} uses_env .env.example#KEY`,
      `${name} uses_table s.sql#pets`,
      `${name} uses_table s.sql#pets.id`,
      `call uses_api ${path}#${name}`,
    ].sort(),
  );
});

test.each([
  ["pets.rb", 'def show\n  run(<<~SQL)\n    SELECT id FROM pets\n  SQL\n  ENV["KEY"]\nend\n'],
  ["pets.c", 'void show(void) { run("SELECT id "\n "FROM pets", getenv("KEY")); }\n'],
])("%s runs a query and reads a variable", async (path, code) => {
  expect(await edgesIn({ ...SYSTEM, [path]: code }, ["uses_table", "uses_env"])).toEqual([
    "show uses_env .env.example#KEY",
    "show uses_table s.sql#pets",
    "show uses_table s.sql#pets.id",
  ]);
});
