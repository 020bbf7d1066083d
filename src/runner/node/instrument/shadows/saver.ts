/** Stands in for a checkpointer of the user's: it reads that one, and writes to memory. */
import type { RunnableConfig } from "@langchain/core/runnables";
import type { BaseCheckpointSaver, CheckpointTuple } from "@langchain/langgraph";
import type { Libraries } from "../../loading/libraries";

type Shadow = Pick<BaseCheckpointSaver, "getTuple" | "list" | "put" | "putWrites" | "deleteThread">;

/** `below` gives the checkpointer that has the config's thread, whose methods are then not this shadow's. */
export function shadowSaver(
  { langgraph }: Libraries,
  real: BaseCheckpointSaver,
  below: <Result>(config: RunnableConfig, read: (saver: BaseCheckpointSaver) => Promise<Result>) => Promise<Result>,
): Shadow {
  const memory = new langgraph.MemorySaver(real.serde);
  const deletedThreads = new Set<string>();
  const isDeleted = ({ configurable }: RunnableConfig): boolean => deletedThreads.has(String(configurable?.thread_id));
  const realTuple = async (config: RunnableConfig): Promise<CheckpointTuple | undefined> =>
    isDeleted(config) ? undefined : below(config, (saver) => saver.getTuple(config));

  return {
    getTuple: async (config) => (await memory.getTuple(config)) ?? realTuple(config),
    async *list(config, options) {
      const theirs = (await below(config, (saver) => all(saver.list(config, options)))).filter(
        (tuple) => !isDeleted(tuple.config),
      );
      const tuples = [...theirs, ...(await all(memory.list(config, options)))];
      const byId = new Map(tuples.map((tuple) => [tuple.checkpoint.id, tuple]));
      yield* [...byId.keys()]
        .sort()
        .reverse()
        .slice(0, options?.limit)
        .map((id) => byId.get(id)!);
    },
    put: (config, checkpoint, metadata) => memory.put(config, checkpoint, metadata),
    async putWrites(config, writes, taskId) {
      await memory.putWrites(config, writes, taskId);
      // A thread that the user's checkpointer left waiting is resumed, so its checkpoint has to join its new writes.
      const waiting = (await memory.getTuple(config)) ? undefined : await realTuple(config);
      if (!waiting) return;
      const configurable = {
        ...waiting.config.configurable,
        checkpoint_id: waiting.parentConfig?.configurable?.checkpoint_id,
      };
      await memory.put({ configurable }, waiting.checkpoint, waiting.metadata!);
    },
    async deleteThread(threadId) {
      deletedThreads.add(String(threadId));
      await memory.deleteThread(threadId);
    },
  };
}

async function all<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) found.push(item);
  return found;
}
