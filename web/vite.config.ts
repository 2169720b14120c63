// One build for the dashboard, Prism and Genesis, which share their fonts and libraries.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { defineConfig, type Plugin } from "vite";

/** Vite gathers the licences of scripts only, and a font's must go with it too. */
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle(): void {
    for (const font of ["inter", "jetbrains-mono"]) {
      const source = readFileSync(createRequire(import.meta.url).resolve(`@fontsource-variable/${font}/LICENSE`));
      this.emitFile({ type: "asset", fileName: `license-${font}.txt`, source });
    }
  },
};

const pages = readdirSync(import.meta.dirname)
  .map((folder) => join(import.meta.dirname, folder, "index.html"))
  .filter(existsSync);

export default defineConfig({
  root: import.meta.dirname,
  logLevel: "warn",
  plugins: [fontLicenses],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // The server's content security policy allows no data: addresses and no inline script.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
    rolldownOptions: { input: pages, checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});
