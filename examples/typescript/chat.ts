/** A chat whose messages are plain objects, with no ids and no reducer. Ask four questions and watch the trimming. */
import { Annotation, END, START, StateGraph } from "@langchain/langgraph";
import { chatModel } from "./shared/model.js";

const KEPT_MESSAGES = 6;

const ChatState = Annotation.Root({
  input: Annotation<string>,
  result: Annotation<string>,
  messages: Annotation<{ role: "user" | "assistant"; content: string }[]>,
});
type State = typeof ChatState.State;

const model = await chatModel();

function user({ input, messages = [] }: State): Partial<State> {
  return { messages: [...messages, { role: "user", content: input }] };
}

async function agent({ messages }: State): Promise<Partial<State>> {
  const { text } = await model.invoke(messages);
  return { result: text, messages: [...messages, { role: "assistant", content: text }] };
}

function trim({ messages }: State): Partial<State> {
  return { messages: messages.slice(-KEPT_MESSAGES) };
}

export const graph = new StateGraph({ state: ChatState, input: Annotation.Root({ input: ChatState.spec.input }) })
  .addNode("user", user)
  .addNode("agent", agent)
  .addNode("trim", trim)
  .addEdge(START, "user")
  .addEdge("user", "agent")
  .addEdge("agent", "trim")
  .addEdge("trim", END)
  .compile();
