/** The reference cannot drift from the operations table, the manifest and the command line. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { referencePages } from "../../scripts/lib/reference/pages.mjs";

test("the pages in docs/reference are what the sources give", async () => {
  for (const [file, text] of Object.entries(await referencePages())) {
    expect(readFileSync(file, "utf8"), `${file} is out of date. Run: node scripts/reference.mjs`).toBe(text);
  }
});
