/** Lets a call return whose run gave way to a branch, once the application's checkpointer has that branch's state. */
import { messageOf } from "../../protocol/errors";
import { AppendixBuilder } from "../app-threads/appendix";
import { GraphSource } from "../app-threads/graph-source";
import { copyThread } from "../app-threads/thread-source";
import { positionIn } from "../position";
import type { RunEnd } from "../run/context";
import type { Call } from "./call";

export async function returnBranch(
  { thread, runner, plan }: Call,
  end: RunEnd,
  tell: (text: string) => void,
): Promise<void> {
  let interruptIds: Record<string, string> = {};
  try {
    if (end.how !== "recorded") throw new Error("The branch did not run to its end.");
    const source = new GraphSource(runner);
    const copy = plan.hasCheckpointer ? await copyThread(source, thread.id) : undefined;
    if (copy) {
      const builder = new AppendixBuilder(thread, runner, copy);
      const appendix = await builder.build(positionIn(thread, thread.details.applicationTip ?? []));
      if (!(await source.append(appendix))) throw new Error("Another call wrote to the thread at that moment.");
      interruptIds = builder.interruptIds;
    }
  } catch (error) {
    tell(
      `The application's checkpointer still has thread ${thread.id} as it was, without this branch. ${messageOf(error)}`,
    );
  }
  await runner.request("finishCall", { interruptIds }).catch(() => {
    // Its process has ended.
  });
}
