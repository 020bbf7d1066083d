/** The command line's input, pasted from a file. */
import { expect, it } from "vitest";
import { parseInput } from "../../../src/session/input";

it("reads the same with a BOM and CRLF", () => {
  expect(parseInput('\uFEFF{\r\n  "task": " a "\r\n}\r\n')).toEqual({ task: " a " });
});
