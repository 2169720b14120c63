import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";

/** A hash of the code and the parsers that decide what the index holds, so that no change to them leaves a stale one. */
export function indexerFingerprint() {
  const hash = createHash("sha256");
  for (const folder of ["src/syntax", "src/graph/resolve", "src/graph/layers"]) {
    const files = readdirSync(folder, { recursive: true }).map((name) => name.replaceAll("\\", "/"));
    for (const name of files.filter((one) => one.endsWith(".ts") && !/\.test\.|fixtures\//.test(one)).sort()) {
      hash.update(readFileSync(`${folder}/${name}`));
    }
  }
  const { dependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const parsers = Object.entries({ ...dependencies, ...devDependencies }).filter(([name]) =>
    /tree-sitter|oxc|^yaml$/.test(name),
  );
  return hash.update(JSON.stringify(parsers)).digest("hex").slice(0, 16);
}
