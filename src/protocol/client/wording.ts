/** Sentences that the state view and the palette's commands both show. */

export function inParentsText(held: number, removed: number): string {
  const which = held < removed ? `${held} of them` : held === 1 ? "it" : "them";
  const back = held === 1 ? "it is" : "they are";
  return `A graph around this subgraph has ${which} too, so ${back} back when the subgraph ends, unless removed there as well.`;
}
