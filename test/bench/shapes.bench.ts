/** Each shape at its full size and at a tenth, beside a plain `invoke`. */
import { test } from "vitest";
import type { Debugger } from "../support/dap";
import type { Language } from "../support/languages";
import { debuggedRun } from "./debugged";
import { middleOf, repeated } from "./measure";
import { languages, rounds, sizeOf } from "./options";
import { plainRun } from "./plain";
import { SHAPES, type Shape } from "./shapes";
import { atMost, mb, ms, table, times, whole } from "./table";

/** Of the store and of the added time, at ten times the size. */
const GROWTH_TARGET = 12;

const storeRow = table("shape", "language", "store (target)", "at a tenth", "growth (target)");
const timeRow = table("shape", "language", "plain", "added time", "at a tenth", "growth (target)", "added memory");

async function costOf(language: Language<Debugger>, shape: Shape, size: number, count: number) {
  const all = await repeated(count, async () => ({
    plain: await plainRun(language, shape, size),
    ours: await debuggedRun(language, shape, size),
  }));
  return {
    plain: middleOf(all, ({ plain }) => plain.time),
    added: middleOf(all, ({ plain, ours }) => ours.time - plain.time),
    memory: middleOf(all, ({ plain, ours }) => ours.adapter.memory + ours.runner.memory - plain.memory),
    store: middleOf(all, ({ ours }) => ours.store),
  };
}

for (const shape of SHAPES) {
  test.for(languages)(`${shape.name} in $name (shapes)`, async (language) => {
    const size = sizeOf(shape);
    // A short run's time is the noisier, and the cheaper to take again.
    const tenth = await costOf(language, shape, Math.ceil(size / 10), rounds(3));
    const full = await costOf(language, shape, size, rounds(1));
    const title = [`${whole(size)} ${shape.unit}`, language.name];
    const target = size === shape.size ? shape.storeTarget : undefined;
    const growth = (of: "store" | "added") =>
      tenth[of] > 0 ? atMost(times, full[of] / tenth[of], GROWTH_TARGET) : "too small to tell";
    storeRow(...title, target ? atMost(mb, full.store, target) : mb(full.store), mb(tenth.store), growth("store"));
    timeRow(...title, ms(full.plain), ms(full.added), ms(tenth.added), growth("added"), mb(full.memory));
  });
}
