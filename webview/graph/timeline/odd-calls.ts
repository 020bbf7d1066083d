/** The few tool calls that differ from the many alike which a fold hides. */
import type { Happening } from "../../../src/protocol/client/story";
import { grouped } from "../../../src/protocol/grouped";
import { flatten, isError, type Item } from "./item";

const FEWEST_ALIKE = 5;
const MOST_ODD = 2;

/** Rounds differ in their numbers as a matter of course. */
const likenessOf = ({ text, result }: Happening): string => `${text} ${result}`.replace(/\d+/g, "0");

export function oddCallsIn({ kind, children }: Item): Happening[] {
  if (kind === "turn" || kind === "branch") return [];
  // A fold tells of its errors anyway.
  const calls = flatten(children).flatMap(({ happenings }) =>
    happenings.filter((happening) => happening.kind === "tool" && !isError(happening)),
  );
  const odd = [...grouped(calls, ({ tool }) => tool).values()].flatMap((ofTool) => {
    const [usual, ...others] = [...grouped(ofTool, likenessOf).values()].sort((a, b) => b.length - a.length);
    return usual!.length >= FEWEST_ALIKE && others.flat().length <= MOST_ODD ? others.flat() : [];
  });
  return odd.slice(0, MOST_ODD);
}
