import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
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

export default defineConfig({
  root: import.meta.dirname,
  logLevel: "warn",
  plugins: [fontLicenses],
  build: {
    outDir: "../../dist/web",
    emptyOutDir: true,
    // The server's content security policy allows no data: addresses and no inline script.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});
