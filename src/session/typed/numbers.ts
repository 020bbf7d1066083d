/** A number is as it was typed. Python can hold any, and one that JavaScript would round is refused. */
import { isPython } from "../../project/graph-place";
import type { ValuePath } from "../../protocol/client/views";
import { START } from "../../protocol/names";
import { fitsDouble, mapTypedNumbers } from "../../protocol/typed-json";
import type { Json, Value } from "../../protocol/values";
import { isObject, isTagged, mapValues, shown } from "../../values/forms";
import { mapMembers } from "../../values/inline";
import { isLiteral, pythonNumber, valueOfTyped } from "../../values/literals";
import { packed } from "../../values/packed";
import type { Target } from "../targets/target";
import { typedErrors } from "./errors";

/** An inline value, with no literal left in it. */
export function settled(target: Target, value: Value, path: ValuePath): Value {
  if (isLiteral(value)) return isPython(target.project.file) ? pythonNumber(value.value) : double(value.value, path);
  const whole = mapMembers(value, (member, key) => settled(target, member, key === undefined ? path : [...path, key]));
  if (!isTagged(whole) || whole.$lg !== "ndarray" || !Array.isArray(whole.value)) return whole;
  const cells = shown(whole.value, () => null);
  return { ...whole, value: packed(whole.cells ?? "", cells) ?? whole.value };
}

/** For answers and settings, which have no schema. Python's runner reads a `TypedNumber` wherever it gets one. */
export function sendable<Given extends Json>(target: Target, given: Given): Given {
  return isPython(target.project.file) ? given : (mapTypedNumbers(given, (text) => double(text, [])) as Given);
}

/** A turn's input keeps its `TypedNumber`s, as its schema may make a BigInt of one. */
export async function checkInputNumbers(target: Target, input: Json): Promise<void> {
  let allFit = true;
  mapTypedNumbers(input, (text) => (allFit &&= fitsDouble(text)));
  if (allFit || isPython(target.project.file)) return;
  if (target.description.shape.bareState || !isObject(input)) return void sendable(target, input);
  const given = mapValues(input, valueOfTyped);
  const params = { path: [START], values: given, before: {}, changed: mapValues(input, () => ({})) };
  const { values = given } = await (await target.runner()).request("conform", { ...params, of: "input" });
  for (const [key, value] of Object.entries(values)) settled(target, value, [key]);
}

function double(text: string, path: ValuePath): number {
  if (!fitsDouble(text)) throw typedErrors.inexactNumber(path, text);
  return Number(text);
}
