/** A runner keeps nothing of a run that has ended or was given up, but the values that the next may take over. */
import { expect, test } from "vitest";
import { debug, LANGUAGES } from "../support/languages";

test.each(LANGUAGES)(
  "in $name, rewinding again and again takes no more memory and no more threads",
  async (language) => {
    const client = await debug(language, "runner/freed:graph", { messages: [] });
    await client.breakAt("last");
    await client.go("continue");
    for (let round = 0; round < 12; round++) {
      await client.rewindTo("inner");
      expect(await client.go("continue")).toBe("function breakpoint");
      if (round % 2) await client.go("continue");
    }
    const { result } = await client.request("evaluate", { expression: "kept()" });
    const [pictures, threads] = String(result).match(/\d+/g)!.map(Number);
    expect(pictures).toBeLessThanOrEqual(2);
    expect(threads).toBeLessThanOrEqual(6);
  },
);
