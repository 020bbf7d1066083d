/** Reports a tool call whose arguments fail its schema. LangChain.js throws that before it tells any callback. */
import type { ModelLibraries } from "../../loading/libraries";
import { describeError } from "../../loading/locations";
import { runningTasks } from "./separate-loop";
import { seriesAround } from "./tries";

interface Tool {
  name: string;
  call(given: unknown, ...rest: unknown[]): Promise<unknown>;
}

const hooked = new WeakSet<object>();
/** One may pass through the tools around the one that refused. */
const reported = new WeakSet<Error>();

export function hookRefusedArguments({ StructuredTool, ToolInputParsingException }: ModelLibraries["tools"]): void {
  const prototype = StructuredTool.prototype as unknown as Tool;
  if (hooked.has(prototype)) return;
  hooked.add(prototype);
  const { call } = prototype;
  prototype.call = function (given, ...rest) {
    const task = runningTasks.getStore();
    const result = call.call(this, given, ...rest);
    if (!task) return result;
    return result.catch((error: unknown) => {
      if (error instanceof ToolInputParsingException && !reported.has(error)) {
        reported.add(error);
        const { link } = task.watched.run;
        const refused = { name: this.name, input: link.hash(given), error: describeError(error), durationMs: 0 };
        link.report({ kind: "call", callKind: "tool", taskId: task.id, within: seriesAround(), ...refused });
      }
      throw error;
    });
  };
}
