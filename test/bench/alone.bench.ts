/** One shape at one size, with what each process used. It is for tuning, and has no targets. */
import { join } from "node:path";
import { test } from "vitest";
import { debuggedRun } from "./debugged";
import { languages, options, rounds, sizeOf } from "./options";
import { plainRun } from "./plain";
import type { Use } from "./processes";
import { SHAPES } from "./shapes";
import { mb, ms, table, whole } from "./table";

const row = table("run", "process", "wall time", "processor time", "peak memory", "written", "store");
const cells = ({ cpu, memory, written }: Use) => [`${whole(cpu)} ms`, mb(memory), mb(written)];

for (const shape of SHAPES) {
  test.for(languages)(`${shape.name} in $name (shapes)`, async (language) => {
    const size = sizeOf(shape);
    const title = `${shape.name} ${size}, ${language.name}`;
    for (let round = 1; round <= rounds(1); round++) {
      const plain = await plainRun(language, shape, size);
      row(title, "plain", ms(plain.time), ...cells(plain), "");
      const kept = options.store && join(options.store, `${shape.name}-${size}-${language.extension}-${round}`);
      const { time, runner, adapter, store } = await debuggedRun(language, shape, size, kept);
      row("", "runner", ms(time), ...cells(runner), "");
      row("", "adapter", "", ...cells(adapter), `${whole(store * 1e6)} bytes`);
    }
  });
}
