// Bundles the extension, and packs it as editors/vscode/cosm.vsix.
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { createVSIX } from "@vscode/vsce";
import { build } from "tsdown";

const here = dirname(fileURLToPath(import.meta.url));

/** The licences of the libraries whose code is in the bundle, which require that they go with it. */
function noticesOf(bundles) {
  const modules = bundles.flatMap(({ chunks }) => chunks.flatMap((chunk) => chunk.moduleIds ?? []));
  const folders = new Set(modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
  return [...folders].filter(existsSync).map((folder) => {
    const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8")}`;
  });
}

const bundles = await build({
  config: false,
  cwd: here,
  entry: "src/extension.ts",
  format: "cjs",
  platform: "node",
  // The Node of the oldest editor in `engines`.
  target: "node20.9",
  deps: { neverBundle: ["vscode"], onlyBundle: false },
  checks: { pluginTimings: false, legacyCjs: false },
  logLevel: "warn",
  dts: false,
});
writeFileSync(join(here, "dist/NOTICES.txt"), noticesOf(bundles).sort().join("\n\n"));
copyFileSync(join(here, "../../LICENSE"), join(here, "LICENSE"));
await createVSIX({
  cwd: here,
  packagePath: join(here, "cosm.vsix"),
  dependencies: false,
  allowMissingRepository: true,
});
