import { defineConfig } from "vitest/config";

const patient = {
  testTimeout: 1_800_000,
  hookTimeout: 180_000,
  fileParallelism: false,
  expect: { poll: { timeout: 60_000 } },
  // Many images set these two, which slow each launch. The servers inherit neither.
  env: { PYTHONDONTWRITEBYTECODE: "", NODE_EXTRA_CA_CERTS: "" },
};

const kinds = {
  alone: { include: ["test/bench/alone.bench.ts"] },
  adapter: { include: ["test/bench/{record,replay,servers,shapes,threads}.bench.ts"] },
  // The editor starts only for its own measure, so that it takes no time from the others.
  editor: { include: ["test/bench/editor.bench.ts"], globalSetup: "test/e2e/support/global-setup.ts" },
};

export default defineConfig({ test: { ...kinds[process.env.BENCH_KIND], ...patient, sequence: { hooks: "list" } } });
