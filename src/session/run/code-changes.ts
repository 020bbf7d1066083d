/** Carries a stored step over to code that has changed since, or says why no run can. */
import type { UserError } from "../../protocol/errors";
import { sessionErrors } from "../errors";
import { pendingAt } from "../position";
import type { Scene } from "../scene";

export function blockerAt({ shapes, position }: Scene): UserError | undefined {
  for (const level of position) {
    const { graphPath } = level.checkpoint;
    const gone = shapes.declared(graphPath) && pendingAt(level).find(({ name }) => !shapes.node(graphPath, name));
    if (gone) return sessionErrors.nodeGone(gone.name);
  }
  return undefined;
}
