import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const tier = (name, test) => ({
  extends: true,
  test: { name, include: [`test/${name}/**/*.test.ts`], ...test },
});

/** It replaces a module, which it can't do where another file has loaded that already. */
const MOCKING = "test/integration/rig/models/retries.test.ts";

export default defineConfig({
  test: {
    projects: [
      tier("unit"),
      tier("integration", { setupFiles: ["test/support/bundled-servers.js"], exclude: [MOCKING] }),
      tier("isolated", { include: [MOCKING], isolate: true }),
      tier("e2e", { env: { WIRERIG_TEST_PROCESSES: "1" } }),
      tier("install"),
    ],
    globalSetup: "test/support/scratch.ts",
    setupFiles: ["test/support/setup.ts"],
    // Loading the SDKs anew for each file would take longer than most files' tests.
    isolate: false,
    server: { deps: { external: [/\/dist\//] } },
    // Most tests start real processes, which is slow on a busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // They also spend much of their time waiting, so even two cores can take three at once.
    maxWorkers: Math.max(3, availableParallelism() - 1),
  },
});
