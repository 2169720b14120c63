import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

import { indexerFingerprint } from "./scripts/indexer-fingerprint.mjs";

export default defineConfig({
  define: { INDEXER_FINGERPRINT: JSON.stringify(indexerFingerprint()) },
  test: {
    include: ["src/**/*.test.ts"],
    // Many tests wait for a server, a browser or the disk, so one more than the cores keeps them all busy.
    maxWorkers: availableParallelism() + 1,
    // Whoever runs the tests may have chosen an embedding model, which every search would then call.
    env: { COSM_MODEL_EMBEDDING_SMALL: "none" },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
