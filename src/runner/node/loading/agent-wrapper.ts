/**
 * `createAgent` returns a wrapper that adds to the config and the input before it calls its graph. Both are private,
 * so they are learnt by letting the wrapper make its call and catching it.
 */

export interface AgentWrapper {
  graph: object;
  stream(input: unknown): Promise<unknown>;
}

/** Gives the thread's state, as `getState` does. */
export type StateReader = () => Promise<{ values: unknown }>;

export function isAgentWrapper(value: unknown): value is AgentWrapper {
  return typeof value === "object" && value?.constructor?.name === "ReactAgent";
}

export async function callOf(
  wrapper: AgentWrapper,
  input: unknown,
  getState?: StateReader,
): Promise<{ input: unknown; config?: object }> {
  const stream = (input: unknown, config?: object): object => ({ input, config });
  Object.assign(wrapper.graph, { stream, getState });
  try {
    return (await wrapper.stream(input)) as { input: unknown; config?: object };
  } finally {
    for (const method of ["stream", "getState"]) Reflect.deleteProperty(wrapper.graph, method);
  }
}
