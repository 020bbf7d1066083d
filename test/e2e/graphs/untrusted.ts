/** Node names and messages that would be markup anywhere that they were not kept as text. */
import { AIMessage } from "@langchain/core/messages";
import { MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";

export const NAMES = ["검색", "계산", "end", "a b", "a_b", 'say "hi" [x]', "<img src=x>"];
export const MARKUP = [
  "<script>document.body.remove()</script>",
  "[quit](command:workbench.action.closeAllEditors)",
  "![pixel](https://example.invalid/pixel.png)",
];

const content = [
  { type: "text", text: [...MARKUP, "\u001b[31mred"].join("\n\n") },
  { type: "image_url", image_url: { url: "https://example.invalid/block.png" } },
];
const speak = (name: string) => () => (name === NAMES.at(-1) ? { messages: [new AIMessage({ name, content })] } : {});

export const graph = new StateGraph(MessagesAnnotation)
  .addSequence(NAMES.map((name) => [name, speak(name)]))
  .addEdge(START, NAMES[0])
  .compile();
