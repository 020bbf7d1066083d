import { expect, test } from "vitest";
import { branchNumbers } from "../../src/extension/commands/branch-numbers";
import type { HistoryEntry } from "../../src/protocol/client/history";

test("a subgraph's checkpoints have the branch of their step, after a rewind before it or into it", () => {
  const checkpoints: [id: string, parentId: string | null, outerId: string | undefined, branch: number][] = [
    ["start", null, undefined, 1],
    ["call", null, "start", 1],
    ["inner", "call", "start", 1],
    ["step", "start", undefined, 1],
    ["call again", null, "start", 2],
    ["call beside", null, "start", 2],
    ["step again", "start", undefined, 2],
    ["inner again", "call", "start", 3],
    ["third step", "start", undefined, 3],
    ["edit", "start", undefined, 4],
  ];
  const history = checkpoints.map(([id, parentId, outerId]) => ({ id, parentId, outerId }) as HistoryEntry);
  expect([...branchNumbers(history).values()]).toEqual(checkpoints.map((each) => each[3]));
});
