import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // Most tests start real processes, which is slow on a busy machine.
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/scratch.ts",
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // They also spend much of their time waiting, so even two cores can take three at once.
    maxWorkers: Math.max(3, availableParallelism() - 1),
  },
});
