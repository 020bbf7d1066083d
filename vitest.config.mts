import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const common = {
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 45_000, interval: 100 } },
  // Loading the packages again for each file took a tenth of the time.
  isolate: false,
  // Each project would compile the source again.
  experimental: { fsModuleCache: true },
  // Node 20 optimises code that is only warm, which takes a tenth more than it gives back. Later ones lack the flag.
  execArgv: process.version.startsWith("v20.") ? ["--interrupt-budget=700000"] : [],
  unstubEnvs: true,
  setupFiles: "test/support/setup.ts",
  // Many images set these two, which slow each launch. Only installing packages needs the certificates.
  env: {
    PYTHONDONTWRITEBYTECODE: "",
    NODE_EXTRA_CA_CERTS: "",
    REGISTRY_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS ?? "",
  },
};

/** Its Python runners are forks of a process that has imported the packages, which saves seconds at each launch. */
const warm = { ...common, globalSetup: "test/support/shared-python.ts" };

const needsNewest =
  process.env.TEST_STACK === "oldest" ? ["test/properties/agent-*", "test/threads/server.test.ts"] : [];

export default defineConfig({
  test: {
    // Workers mostly wait for the processes that they start, so the default, which spares a core, leaves it idle.
    maxWorkers: availableParallelism() + 1,
    projects: [
      { test: { name: "unit", include: ["test/unit/**/*.test.{ts,tsx}"], ...common } },
      { test: { name: "session", include: ["test/{session,contract}/**/*.test.ts"], ...common } },
      { test: { name: "contract", include: ["test/contract/**/*.test.ts"], provide: { isPython: true }, ...warm } },
      {
        test: {
          name: "loading",
          include: ["test/projects/*.test.ts"],
          ...common,
          testTimeout: 400_000,
          hookTimeout: 400_000,
        },
      },
      { test: { name: "agents", include: ["test/agents/**/*.test.ts"], ...warm } },
      // These two are not part of `npm test`: see scripts/test-platform.mjs.
      { test: { name: "platform", include: ["test/platform/*.test.ts"], ...common, testTimeout: 400_000 } },
      { test: { name: "desktop", include: ["test/e2e/api.test.ts"], sequence: { groupOrder: 2 }, ...common } },
      { test: { name: "properties", include: ["test/properties/**/*.test.ts"], exclude: needsNewest, ...common } },
      {
        test: {
          name: "integration",
          include: ["test/**/*.test.ts"],
          exclude: [
            "test/{unit,session,contract,projects,agents,properties,platform,e2e}/**",
            "**/node_modules/**",
            ...needsNewest,
          ],
          ...warm,
        },
      },
      {
        test: {
          name: "e2e",
          include: ["test/e2e/**/*.test.ts"],
          globalSetup: "test/e2e/support/global-setup.ts",
          // They share one editor.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          ...common,
          expect: { poll: { ...common.expect.poll, interval: 70 } },
        },
      },
    ],
  },
});
