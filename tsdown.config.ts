import { defineConfig, type UserConfig } from "tsdown";
import { indexerFingerprint } from "./scripts/indexer-fingerprint.mjs";

const shared: UserConfig = {
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  define: { INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  report: false,
};

export default defineConfig([
  {
    ...shared,
    entry: { cosm: "src/cli/cosm.ts", "analysis-worker": "src/universe/analysis-worker.ts" },
    outputOptions: { chunkFileNames: "cli/[name]-[hash].js" },
    // Agents run hundreds of commands, and loading these libraries file by file would be most of each.
    deps: {
      alwaysBundle: [/^(commander|diff|fastest-levenshtein|ignore|kysely|picocolors|ulid|zod|@secretlint\/.+)$/],
      onlyBundle: false,
    },
    dts: false,
  },
  { ...shared, entry: { index: "src/index.ts" }, outputOptions: { chunkFileNames: "library/[name]-[hash].js" }, dts: true },
]);
