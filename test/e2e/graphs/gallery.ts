/** Images, files, reasoning, an untracked value and a long list of records, of which a second node spoils two. */
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { MessagesValue, START, StateGraph, StateSchema, UntrackedValue } from "@langchain/langgraph";
import { z } from "zod";

const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="90"><!-- ${"large ".repeat(5000)} -->
  <script>top.document.body.remove()</script><circle cx="45" cy="45" r="40" fill="teal"/></svg>`;
const pdf = { type: "file", mimeType: "application/pdf", data: btoa("%PDF-1.4"), metadata: { filename: "bill.pdf" } };
const remote = { type: "image_url", image_url: { url: "https://example.invalid/a.png" } };

const State = new StateSchema({
  messages: MessagesValue,
  orders: z.array(z.any()).optional(),
  scratch: new UntrackedValue(z.any()),
});

export const graph = new StateGraph(State)
  .addNode("draw", () => ({
    messages: [
      new AIMessage({
        content: "Drawing",
        additional_kwargs: { reasoning_content: "A circle will do." },
        tool_calls: [{ id: "a", name: "plot", args: {} }],
      }),
      new ToolMessage({
        tool_call_id: "a",
        content: [{ type: "image", mimeType: "image/svg+xml", data: btoa(drawing) }, pdf, remote],
      }),
    ],
    orders: Array.from({ length: 500 }, (_, id) => ({ id, item: `Item ${id}`, ship: { city: "Paris" } })),
    scratch: { tries: 2 },
  }))
  .addNode("spoil", ({ orders }) => ({
    orders: orders!.with(400, { ...orders![400], ship: { city: "Perth" } }).toSpliced(300, 1),
  }))
  .addNode("broken", () => {
    throw new Error("Out of ink");
  })
  .addEdge(START, "draw")
  .addEdge("draw", "spoil")
  .addConditionalEdges("spoil", () => "__end__", ["broken", "__end__"])
  .compile();
