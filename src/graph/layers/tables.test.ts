import { expect, test } from "vitest";
import { checkEdges, edgesIn } from "../../testing/edges.ts";
import { viewOf } from "../../testing/project.ts";

const SCHEMA = `CREATE TABLE users (id INT, name TEXT, key VARCHAR(9), KEY by_name (name));
CREATE TABLE IF NOT EXISTS public."posts" (id INT, author INT, title TEXT, PRIMARY KEY (id));`;

async function usedBy(code: string): Promise<string> {
  const edges = await edgesIn({ "s.sql": SCHEMA, "q.py": code }, ["uses_table"]);
  return edges.map((edge) => edge.replace(/.*#/, "")).join(" ");
}

test.each([
  ["SELECT * FROM users", "users users.id users.key users.name"],
  ["select count(*) from users", "users"],
  [
    "SELECT u.name, title AS heading FROM users u JOIN posts AS p ON p.author = ?",
    "posts posts.author posts.title users users.name",
  ],
  ["SELECT p.* FROM users, posts p", "posts posts.author posts.id posts.title users"],
  ["WITH users AS (SELECT title FROM posts) SELECT name FROM users", "posts posts.title"],
  ["SELECT name FROM users WHERE EXISTS (SELECT 1 FROM posts WHERE id = :key)", "posts posts.id users users.name"],
  ["INSERT INTO posts (title) VALUES (%(id)s) RETURNING author", "posts posts.author posts.title"],
  ["UPDATE users SET name = 'id' WHERE key = $1 -- id", "users users.key users.name"],
  ["Select a name from users", ""],
  ["select your favourite from users", ""],
])("%s", async (sql, expected) => {
  expect(await usedBy(`def f(): return "${sql}"`)).toBe(expected);
});

test("a query is pieced together from constants, formats and adjacent strings", () =>
  checkEdges(
    `
    --- s.sql
    CREATE TABLE users (id INT, name TEXT, age INT);
    --- go.mod
    module m
    --- q.go
    package m
    const columns = "id, name"
    const table = "users"
    const all = "SELECT " + columns + " FROM users"
    func oldest() { db.Query(fmt.Sprintf("SELECT max(age) FROM %s", table)) }
    --- q.py
    def named():
        """select name from users"""
        return run("SELECT id "
                   "FROM users")
    `,
    [
      "all uses_table s.sql#users",
      "all uses_table s.sql#users.id",
      "all uses_table s.sql#users.name",
      "oldest uses_table s.sql#users",
      "oldest uses_table s.sql#users.age",
      "named uses_table s.sql#users",
      "named uses_table s.sql#users.id",
    ],
  ));

test("migrations apply in the order of their numbers, and the way back does not", () =>
  checkEdges(
    `
    --- db/1_start.sql
    CREATE TABLE people (id INT, nick TEXT, old TEXT);
    CREATE TABLE gone (id INT);
    -- +goose Down
    DROP TABLE people;
    --- db/2_more.up.sql
    ALTER TABLE people ADD COLUMN email TEXT, DROP COLUMN old;
    ALTER TABLE people RENAME TO users;
    DROP TABLE gone;
    --- db/2_more.down.sql
    DROP TABLE users;
    --- db/10_last.sql
    ALTER TABLE users RENAME COLUMN nick TO name;
    --- q.ts
    export const all = () => db.query(\`SELECT * FROM users\`);
    export const stale = () => db.query("SELECT id FROM gone, people");
    `,
    [
      "all uses_table db/2_more.up.sql#users",
      "all uses_table db/1_start.sql#people.id",
      "all uses_table db/2_more.up.sql#people.email",
      "all uses_table db/10_last.sql#users.name",
    ],
  ));

test("an edge has the line of the column, however the files are saved", async () => {
  const code = 'def f():\n    return run("""\n        SELECT id,\n        name FROM users""")\n';
  for (const save of [(text: string) => text, (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    const view = await viewOf({ "s.sql": save(SCHEMA), "q.py": save(code) });
    expect(await view.edgesTo([{ path: "s.sql", name: "users.name" }])).toMatchObject([{ lines: [3] }]);
  }
});

test("ten thousand brackets in a query or a schema cost no neighbour", async () => {
  const deep = `${"(".repeat(10_000)}1${")".repeat(10_000)}`;
  const files = { "s.sql": `SELECT ${deep};\n${SCHEMA}`, "q.py": `q = "SELECT id, ${deep} FROM posts"` };
  expect(await edgesIn(files, ["uses_table"])).toContain("q uses_table s.sql#posts.id");
});

test("a column's name may have combining accents", () =>
  checkEdges(
    `
    --- schema.sql
    CREATE TABLE sites (cafe\u0301 int, cafe int);
    --- a.py
    def f(c): c.execute("SELECT cafe\u0301 FROM sites")
    `,
    ["f uses_table schema.sql#sites", "f uses_table schema.sql#sites.cafe\u0301"],
  ));
