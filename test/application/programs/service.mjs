// A service whose graph is built inside it, with a live object among its settings.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Annotation, Command, END, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";

const State = Annotation.Root({
  text: Annotation(),
  log: Annotation({ reducer: (a, b) => a.concat(b), default: () => [] }),
});

class Mailer {
  password = "pw-6c2e9b7d41f0";
  sent = [];
}

function createService() {
  const review = new StateGraph(Annotation.Root({ text: Annotation() }))
    .addNode("spell", ({ text }) => ({ text: `${text}.` }))
    .addNode("approve", ({ text }) => (text.includes("ask") ? { text: `${text} ${interrupt("Send it?")}` } : {}))
    .addEdge(START, "spell")
    .addEdge("spell", "approve")
    .compile();
  const graph = new StateGraph(State)
    .addNode("draft", ({ text }) => ({ text: `Dear ${text}`, log: ["draft"] }))
    .addNode("review", review)
    .addNode("send", ({ text }, { configurable }) => {
      if (text.includes("leak")) {
        process.env.LATE_API_KEY = "late-8d3b5f1a7c24";
        throw new Error(
          `Refused ${configurable.mailer.password} ${configurable.__session_token} ${process.env.LATE_API_KEY}`,
        );
      }
      console.log("sending");
      if (text.includes("fail")) throw new Error("The mail server is down");
      configurable.mailer.sent.push(text);
      return { log: [`sent by ${configurable.user}`] };
    })
    .addEdge(START, "draft")
    .addEdge("draft", "review")
    .addEdge("review", "send")
    .addEdge("send", END)
    .compile({ checkpointer: new MemorySaver() });
  const mailer = new Mailer();
  let newest;

  async function answer(path, { thread, text, resume, token }) {
    const config = {
      configurable: { thread_id: thread, user: "ada", mailer, api_key: token, __session_token: "ses-1b9e4c7a2f58" },
    };
    const input = resume === undefined ? { text } : new Command({ resume });
    if (path === "/sent") return mailer.sent;
    if (path === "/cancel") return newest.abort();
    if (path === "/exit") return void setImmediate(() => process.exit(3));
    if (path === "/state") {
      const { values, tasks } = await graph.getState(config);
      return { ...values, asks: tasks.flatMap(({ interrupts }) => interrupts.map(({ id }) => id)) };
    }
    if (path === "/stream") {
      const chunks = [];
      for await (const chunk of await graph.stream(input, { ...config, streamMode: "updates" })) chunks.push(chunk);
      return chunks;
    }
    if (path === "/events") {
      let last;
      for await (const event of graph.streamEvents(input, { ...config, version: "v2" })) last = event;
      return last.data.output;
    }
    const { signal } = (newest = new AbortController());
    const { __interrupt__: asks = [], ...values } = await graph.invoke(input, { ...config, signal });
    return { ...values, asks: asks.map(({ id }) => id) };
  }

  return createServer(async (request, response) => {
    const result = await answer(request.url, await json(request)).catch(({ message }) => ({ error: message }));
    response.end(JSON.stringify(result ?? null));
  });
}

const server = createService().listen(0, "127.0.0.1", () => console.log(`port ${server.address().port}`));
