// The built files of the dashboard, Prism and Genesis. They hold nothing of any universe, so anyone may have them.
import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, posix, relative } from "node:path";
import { gzipSync } from "node:zlib";
import type { Context } from "hono";
import { getMimeType } from "hono/utils/mime";
import { once } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import type { Route } from "../route.ts";

export type Page = "dashboard" | "prism" | "genesis";

interface BuiltFile {
  bytes: Buffer<ArrayBuffer>;
  zipped(): Buffer<ArrayBuffer>;
}

/** All are read at once, so no request names a path on disk, and an upgrade cannot mix two builds. */
const builtFiles = once(async (): Promise<Map<string, BuiltFile>> => {
  const folder = join(dirname(createRequire(import.meta.url).resolve("#package")), "dist", "web");
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => {
    throw new CosmError("not_found", "This copy of cosm was built without its pages", "Run: npm run build");
  });
  const files = new Map<string, BuiltFile>();
  for (const entry of entries.filter((one) => one.isFile())) {
    const name = posix.join(relative(folder, entry.parentPath), entry.name);
    const bytes = await readFile(join(folder, name));
    files.set(name, { bytes, zipped: once(() => gzipSync(bytes)) });
  }
  return files;
});

async function serve(http: Context, name: string): Promise<Response> {
  const file = (await builtFiles()).get(name);
  if (!file) throw new CosmError("not_found", "The page has no such file", "Reload the page.");
  const isZipped = /\bgzip\b(?!;q=0(,|$))/.test(http.req.header("accept-encoding") ?? "");
  return http.body(isZipped ? file.zipped() : file.bytes, 200, {
    "content-type": getMimeType(name) ?? "application/octet-stream",
    vary: "accept-encoding",
    ...(isZipped && { "content-encoding": "gzip" }),
    // An asset's name holds its hash.
    ...(name.startsWith("assets/") && { "cache-control": "public, max-age=31536000, immutable" }),
  });
}

function fileRoute(path: string, nameOf: (http: Context) => string): Route {
  const handle = ({ http }: { http: Context }): Promise<Response> => serve(http, nameOf(http));
  return { method: "get", path, summary: "A page.", access: "public", isUnlisted: true, handle };
}

export function pageRoutes(page: Page, paths: readonly string[] = ["/"]): Route[] {
  return [
    fileRoute("/assets/{file}", (http) => `assets/${http.req.param("file")}`),
    ...paths.map((path) => fileRoute(path, () => `${page}/index.html`)),
  ];
}

/** The page is the same whether or not a universe of that name exists. */
export const dashboardRoutes = pageRoutes("dashboard", [
  "/",
  "/{name}",
  "/{name}/",
  "/{owner}/{name}",
  "/{owner}/{name}/",
]);
