import { expect, test } from "vitest";
import { viewOf } from "../../testing/project.ts";
import { findDrift } from "./drift.ts";

async function driftIn(files: string): Promise<string[]> {
  const { drift } = await findDrift(await viewOf(files));
  return drift.map(({ path, line, kind, name, nearest = "-" }) => `${path}:${line} ${kind} ${name} ~ ${nearest}`);
}

const SYSTEM = `
    --- schema.sql
    CREATE TABLE sites (id INT, name TEXT, opened DATE);
    --- .env.example
    DATABASE_URL=
    # TUNING=1
    --- server.js
    const app = express();
    app.get("/api/sites/:id", () => {});
    app.get("*", () => {});`;

test("reports each kind with its line and the nearest match", async () => {
  const files = `${SYSTEM}
    --- app.ts
    export async function load(id: string, origin: string) {
      await fetch(\`\${origin}/api/site/\${id}\`);
      await fetch("/api/sites/1", { method: "DELETE" });
      await db.query(\`SELECT id,
        nane FROM sites\`);
      await db.query("select id from site");
      return process.env.DATABASE_URI;
    }
    --- main.go
    package main
    func main() {
      key := os.Getenv("API_KEY")
      if key == "" {
        log.Fatal("no key")
      }
    }
  `;
  expect(await driftIn(files)).toEqual([
    "app.ts:2 route GET /api/site/{…} ~ GET /api/sites/:id",
    "app.ts:3 route DELETE /api/sites/1 ~ GET /api/sites/:id",
    "app.ts:5 column sites.nane ~ name",
    "app.ts:6 table site ~ sites",
    "app.ts:7 variable DATABASE_URI ~ DATABASE_URL",
    "main.go:3 variable API_KEY ~ -",
  ]);
});

test("is quiet about outside hosts, defaults, the system's own names, prose and tests", async () => {
  const files = `${SYSTEM}
    --- app.ts
    export async function load(host: string, order: string) {
      await fetch("https://api.github.com/api/repos");
      await fetch(\`\${host}/repos\`);
      await fetch("/logo.svg");
      await db.query("SELECT name FROM sqlite_master");
      await db.query("SELECT extract(year FROM opened) y, count(*) AS n, id::text FROM sites GROUP BY y ORDER BY n DESC NULLS LAST");
      await db.query("SELECT s.total FROM (SELECT sum(id) total FROM sites) s WHERE now() > current_date - interval '1 day'");
      await db.query("INSERT INTO sites (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET name = excluded.name");
      await db.query(\`SELECT other FROM sites \${order}\`);
      alert("select a site from the list");
      process.env.MINE = "1";
      if (process.env.VERBOSE) log(process.env.HOME, process.env.LEVEL ?? "info", process.env.TUNING, process.env.MINE);
      return Number(process.env.LIMIT) || 5;
    }
    --- main.go
    package main
    func main() {
      addr := os.Getenv("ADDR")
      if addr == "" {
        addr = ":80"
      }
    }
    --- app.test.ts
    fetch("/api/missing");
  `;
  expect(await driftIn(files)).toEqual([]);
});

test("is quiet where the tree has no server, no schema and no configuration", async () => {
  const files = `
    --- app.ts
    fetch("/api/sites");
    db.query("SELECT id FROM sites", process.env.KEY);
  `;
  expect(await driftIn(files)).toEqual([]);
});
