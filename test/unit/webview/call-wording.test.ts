/** A tool's schema, as the Calls tab reads it out. */
import { expect, test } from "vitest";
import { argumentsOf } from "../../../webview/state/calls/wording";

test("a schema reads as a signature", () => {
  const properties = {
    city: { type: "STRING", description: "Where." },
    units: { enum: ["c", "f"], default: "c" },
    days: { type: "array", items: { anyOf: [{ type: "integer" }, { type: "null" }] } },
    who: { type: "object", properties: { id: { $ref: "#/$defs/Id" } } },
  };
  expect(argumentsOf({ properties, required: ["city", "units"] })).toEqual([
    { name: "city", type: "string", isRequired: true, description: "Where." },
    { name: "units", type: '"c" | "f" = "c"', isRequired: false },
    { name: "days", type: "(integer | null)[]", isRequired: false },
    { name: "who", type: "{ id?: Id }", isRequired: false },
  ]);
});
