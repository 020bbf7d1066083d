import { defineConfig } from "vitest/config";

const patient = {
  testTimeout: 1_800_000,
  hookTimeout: 180_000,
  fileParallelism: false,
  expect: { poll: { timeout: 60_000 } },
};

// The editor starts only for its own measure, so that it takes no time from the others.
export default defineConfig({
  test: process.env.BENCH_EDITOR
    ? { include: ["test/bench/editor.bench.ts"], globalSetup: "test/e2e/support/global-setup.ts", ...patient }
    : { include: ["test/bench/adapter.bench.ts"], ...patient },
});
