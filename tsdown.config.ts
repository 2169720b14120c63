import { createRequire } from "node:module";
import { defineConfig, type UserConfig } from "tsdown";
import { indexerFingerprint } from "./scripts/indexer-fingerprint.mjs";

const shared: UserConfig = {
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  define: { INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  checks: { pluginTimings: false, legacyCjs: false, eval: false },
  report: false,
  dts: false,
};

export default defineConfig([
  {
    ...shared,
    entry: {
      cosm: "src/cli/cosm.ts",
      "git-remote-cosm": "src/cli/git-remote-cosm.ts",
      topocosm: "src/cli/topocosm.ts",
      index: "src/index.ts",
      signals: "src/signals/index.ts",
      "analysis-worker": "src/universe/analysis-worker.ts",
    },
    outputOptions: { chunkFileNames: "library/[name]-[hash].js" },
    dts: { entry: ["src/index.ts", "src/signals/index.ts"] },
  },
  {
    // What src/cli/cosm.ts loads. It is CommonJS because compiled code can be cached only for scripts, and it has the
    // libraries bundled in because loading them file by file would be most of a command's time.
    ...shared,
    entry: { main: "src/cli/main.ts" },
    outDir: "dist/cli",
    format: "cjs",
    // Comments and indentation are half of what each command would read. Names are kept, for stack traces.
    minify: { compress: false, mangle: false, codegen: { removeWhitespace: true } },

    outputOptions: {
      dynamicImportInCjs: false,
      // Each file costs half a millisecond to load, so what is nearly always needed together is one file.
      codeSplitting: {
        groups: [
          {
            name: "base",
            test: /src.(model.(?!sqlite-file|access|signal-ids|molecules|gates|(git-)?shapes)|operations.operation\.ts)|node_modules.(commander|picocolors)./,
            priority: 5,
          },
          { name: "core", test: /src.workspace.workspace\.ts/, priority: 4 },
          { name: "universe", test: /src.(universe.local|store.sqlite|graph.unresolved)\.ts/, priority: 3.5 },
          { name: "write", test: /src.(universe.(write.(write|edits)|stacks)|graph.resolve.index)\.ts/, priority: 3 },
          // Hooks run no operation, and so are spared the building of schemas.
          { name: "schemas", test: /node_modules.zod.|src.operations.common\.ts/, priority: 2 },
          { name: "impact", test: /src.(universe.exploring.impact|operations.reading)\.ts/, priority: 1 },
        ],
      },
    },
    // Its ES module declares a `require` of its own, which hides the bundle's.
    alias: { "web-tree-sitter": createRequire(import.meta.url).resolve("web-tree-sitter") },
    deps: {
      alwaysBundle: [
        /^(better-sqlite3|commander|d3-hierarchy|diff|fastest-levenshtein|ignore|kysely|picocolors|smol-toml|stemmer|ulid|web-tree-sitter|yaml|zod|@secretlint\/.+)$/,
      ],
      onlyBundle: false,
    },
  },
]);
