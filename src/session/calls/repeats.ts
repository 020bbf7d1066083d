/** The tool calls that the turn has made on other branches, or after the cursor. A run from here may make them again. */
import type { RepeatedTool } from "../../protocol/client/held-calls";
import { grouped } from "../../protocol/grouped";
import type { CallRecord } from "../../store/records";
import { callText } from "../inspect/story/wording";
import { isAtEnd, turnBack } from "../position";
import { turnAt, type Scene } from "../scene";
import { canStandIn, hasResult, isHandOff } from "./tool-results";

const MOST_CALLS = 20;

export function repeatedTools(scene: Scene): RepeatedTool[] {
  const { thread, position } = scene;
  const turn = turnAt(scene);
  const toolCalls = thread.callsFrom(0).filter(({ callKind }) => callKind === "tool");
  if (!turn || toolCalls.length === 0 || isAtEnd(position[0]!)) return [];
  const executions = [...turnBack(thread, position)].flatMap(({ execution }) => execution ?? []);
  const onTheWay = new Set(executions.flatMap(({ tasks }) => tasks.flatMap(({ calls = [] }) => calls)));
  const keyOf = ({ name, input }: CallRecord): string => `${input} ${name}`;
  const passed = new Set([...onTheWay].flatMap((id) => thread.calls.get(id) ?? []).map(keyOf));
  const isOfTurn = ({ executionId }: CallRecord): boolean =>
    executionId !== undefined && thread.turnOf(thread.execution(executionId).checkpointId)?.id === turn.id;
  const ahead = toolCalls.filter((call) => !passed.has(keyOf(call)) && isOfTurn(call));
  const made = [...grouped(ahead, keyOf).values()].flatMap(
    (alike) => alike.findLast((call) => hasResult(thread, call) && !isHandOff(thread, call)) ?? [],
  );
  const { brief } = thread.values;
  return [...grouped(made, ({ name }) => name)].map(([name, calls]) => ({
    name,
    calls: calls.slice(0, MOST_CALLS).map(({ input }) => callText(brief, name, brief.read(input))),
    isChanged: calls.some(({ originalInput }) => originalInput !== undefined) || undefined,
    isBeyondReuse: calls.slice(0, MOST_CALLS).some((call) => !canStandIn(thread, call)) || undefined,
  }));
}
