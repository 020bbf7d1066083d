import { expect, test } from "vitest";
import { latestOnly } from "../../../webview/shared/latest-only";

test("a burst of requests runs the first and the last, and tells the first that it is stale", async () => {
  const jobs = [];
  await new Promise((finished) => {
    const ask = latestOnly(async (value, isStale) => {
      await Promise.resolve();
      jobs.push({ value, stale: isStale() });
      if (value === 99) finished();
    });
    for (let value = 0; value < 100; value++) ask(value);
  });
  expect(jobs).toEqual([
    { value: 0, stale: true },
    { value: 99, stale: false },
  ]);
});
