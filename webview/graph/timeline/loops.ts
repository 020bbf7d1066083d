/** Finds the cycles in a line of steps. The first and the last round stay, and those between them become one item. */
import { itemOf, type Item } from "./item";

const LONGEST_CYCLE = 8;
const FEWEST_ROUNDS = 2;
const FEWEST_STEPS = 6;

/** A round that calls two tools is like one that calls three. An edit or a branch is like nothing else. */
function likenessOf({ kind, nodes, key }: Item): string {
  if (kind !== "step" || nodes.length === 0) return key;
  return nodes.length === 1 ? nodes[0]! : [...new Set(nodes)].join("\n");
}

/** The shortest cycle that begins at `start` and has enough rounds to fold. */
function cycleAt(names: string[], start: number): { length: number; rounds: number } | undefined {
  for (let length = 1; length <= LONGEST_CYCLE; length++) {
    let end = start + length;
    while (end < names.length && names[end] === names[end - length]) end++;
    const rounds = Math.floor((end - start) / length) - 2;
    if (rounds >= FEWEST_ROUNDS && rounds * length >= FEWEST_STEPS) return { length, rounds };
  }
  return undefined;
}

export function foldLoops(items: Item[]): Item[] {
  const places: number[] = [];
  items.forEach(({ quiet }, place) => quiet || places.push(place));
  const names = places.map((place) => likenessOf(items[place]!));
  const pieces: Item[][] = [];
  let taken = 0;
  for (let at = 0; at < names.length; at++) {
    const cycle = cycleAt(names, at);
    if (!cycle) continue;
    const { length, rounds } = cycle;
    const [from, to] = [places[at + length]!, places[at + length * (rounds + 1)]!];
    const nodes = places.slice(at, at + length).flatMap((place) => [...new Set(items[place]!.nodes)]);
    const loop = itemOf({ kind: "loop", entry: items[from]!.entry, nodes, rounds, children: items.slice(from, to) });
    pieces.push(items.slice(taken, from), [loop]);
    taken = to;
    at += length * (rounds + 2) - 1;
  }
  return taken === 0 ? items : [...pieces, items.slice(taken)].flat();
}
