import { defineConfig } from "tsdown";
import { indexerFingerprint } from "./scripts/indexer-fingerprint.mjs";

export default defineConfig({
  entry: { cosm: "src/cli/cosm.ts", index: "src/index.ts", "analysis-worker": "src/universe/analysis-worker.ts" },
  platform: "node",
  target: "node20.19",
  fixedExtension: false,
  define: { INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  // Agents run hundreds of commands, and loading these libraries file by file would be most of each.
  deps: {
    alwaysBundle: [/^(commander|diff|fastest-levenshtein|ignore|kysely|picocolors|ulid|zod|@secretlint\/.+)$/],
    onlyBundle: false,
    dts: { alwaysBundle: [] },
  },
  dts: true,
  report: false,
});
