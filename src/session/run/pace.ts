/** After an answer or an approval, a run goes on as the user was going when it stopped for them. */
import type { Status } from "../../protocol/client/status";
import { innermost, type Position } from "../position";
import type { Mode } from "./stepper";

/** To stop on entry, or to pause, is to be stepping. */
export function paceOf(last: Mode | undefined): Status["pace"] {
  const kind = last?.kind ?? "continue";
  return kind === "entry" || kind === "pause" ? "next" : kind;
}

/** A step over a subgraph, or out of one, is finished where it began. Any other starts at the position. */
export function modeAfter(last: Mode | undefined, position: Position): Mode {
  const kind = paceOf(last);
  const isUnderWay = position.some(({ checkpoint, execution }) => execution && checkpoint.namespace === last?.from);
  if (isUnderWay && kind === last?.kind && kind !== "stepIn") return last;
  return { kind: kind === "stepOut" ? "next" : kind, from: innermost(position).checkpoint.namespace };
}
