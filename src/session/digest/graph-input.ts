/** What a stored thread tells of the input that its graph takes, with no code loaded. */
import { line, valueText } from "../inspect/story/wording";
import type { Scene } from "../scene";

const ROW_LENGTH = 300;

export function inputRows({ thread, shapes }: Scene): string[] {
  const { stateKeys, bareState } = shapes.root;
  const { brief } = thread.values;
  const input = [...thread.turns.values()].findLast((turn) => turn.input !== undefined)?.input;
  const rows = [
    !bareState && stateKeys.length > 0 && `state keys when it last ran: ${stateKeys.join(", ")}`,
    input !== undefined && `last input: ${valueText(brief, brief.read(input), ROW_LENGTH)}`,
  ];
  return rows.flatMap((row) => (row ? line(row, ROW_LENGTH) : []));
}
