// The grammar packages are large and run install scripts, so they are development dependencies
// and only their WebAssembly and licence ship.
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

mkdirSync("grammars", { recursive: true });
for (const name of Object.keys(devDependencies).filter((one) => one.startsWith("tree-sitter-"))) {
  const folder = dirname(require.resolve(`${name}/package.json`));
  for (const file of readdirSync(folder).filter((one) => one.endsWith(".wasm"))) {
    copyFileSync(join(folder, file), join("grammars", file));
  }
  copyFileSync(join(folder, "LICENSE"), join("grammars", `${name}.LICENSE`));
}
