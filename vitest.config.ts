import { defineConfig } from "vitest/config";

import { indexerFingerprint } from "./scripts/indexer-fingerprint.mjs";

export default defineConfig({
  define: { INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  test: {
    include: ["src/**/*.test.ts"],
    // By default one core is left idle, which on a machine with two is half of it.
    maxWorkers: "100%",
    // Whoever runs the tests may have chosen an embedding model, which every search would then call.
    env: { COSM_MODEL_EMBEDDING_SMALL: "none" },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
