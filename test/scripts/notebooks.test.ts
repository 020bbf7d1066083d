/** What loading runs of a notebook, and what it says where the graph depends on a cell that it could not run. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { notebookOf } from "../e2e/support/notebooks";
import { load, notebook, PRELUDE } from "./support";

const TUTORIAL = notebook(
  `%%capture --no-stderr\n%pip install -U langgraph \\\n  langchain\n!touch "it's here"`,
  `%load_ext autoreload\nfrom IPython.display import Image, display\n${PRELUDE}`,
  "pip install rich",
  `%%bash\ntouch bash-ran`,
  `%%writefile words.py\nFIRST = "1"`,
  `%env SECOND=2\nimport words\nif True:\n    !touch nested\nos.system("touch system-ran")\nChatOpenAI?`,
  `llm = ChatOpenAI()\nreply = await llm.ainvoke("hi")`,
  "print(reply.content)\nOpenAIEmbeddings(check_embedding_ctx_length=False).embed_query('hi')",
  "os.chdir('missing')\nprint('the rest of a failed cell')",
  "this is not Python",
  `mark = """\n%s\n"""[1:3] \\\n% words.FIRST\n%time graph = build(lambda: mark).compile()`,
  "display(Image(graph.get_graph().draw_mermaid_png()))",
  `graph.invoke({"question": "First?"})`,
  `mark = os.environ["SECOND"]\nnotes = []\ngraph = build(lambda: mark + "".join(notes) + late()).compile()`,
  `notes.append("+")\nprint("between")\nopen("between", "w").write("")`,
  `def ask(text):\n    return graph.astream({"question": text})\nquestion = "Second?"`,
  `async for chunk in ask(question):\n    print(chunk)`,
  `notes.append("too late")\ndef late():\n    return "!"\nraise SystemExit`,
);

describe("a Python notebook", () => {
  test("gives its last graph, with what that needs and nothing else", async () => {
    const { client, atLoad, answer, cwd } = await load("book/n.ipynb", { "book/n.ipynb": TUTORIAL });
    expect(atLoad).toEqual({ requests: 0, printed: [], sample: { question: "Second?" } });
    const traces = ["it's here", "bash-ran", "nested", "system-ran", "between"];
    expect(traces.filter((name) => existsSync(join(cwd, "book", name)))).toEqual([]);
    expect(await answer()).toBe("Second?2+!");
    for (const told of ["%pip install", "import Image, display  (only shows", "llm.ainvoke", "FileNotFoundError"]) {
      expect(client.output("console")).toContain(told);
    }
  });

  test("gives an earlier graph of the same name, as it was in its cell", async () => {
    const { atLoad, answer } = await load("n.ipynb:graph@11", { "n.ipynb": TUTORIAL });
    expect(atLoad).toEqual({ requests: 0, printed: [], sample: { question: "First?" } });
    expect(await answer()).toBe("First?1");
  });

  test("has classes that survive a reload, subgraphs that are found, and errors that name the cell", async () => {
    const { client, answer } = await load("n.ipynb:outer", {
      "n.ipynb": notebook(
        `from __future__ import annotations\n${PRELUDE}`,
        `class Note:\n    def __init__(self):\n        self.text = "kept"\nclass Outer(State):\n    note: Note`,
        `inner = build("!").compile()\ndef call(state):\n    return {**inner.invoke(state), "note": Note()}`,
        `def fail(state):\n    raise ValueError(state["note"].text)`,
        `outer = StateGraph(Outer).add_sequence([call, fail]).add_edge(START, "call").compile()`,
      ),
    });
    expect((await client.request("langgraph/diagram")).nodes.map(({ path }) => path)).toContain("call/say");
    expect(await answer({ question: "Why?" })).toMatch(/n\.ipynb#cell4", line 2, in fail\n\s+raise ValueError/);
    await client.go("langgraph/reload");
    await client.go("continue");
    expect((await client.state()).error).toMatchObject({ message: "kept", source: { cell: 4, line: 2 } });
  });

  test("goes on from a cell that shows a refusal, and lets an object learn before its first call", async () => {
    const { answer } = await load("n.ipynb", {
      "n.ipynb": notebook(
        `${PRELUDE}facts = []\nbuilder = build(lambda: "".join(facts + bot.facts))`,
        `builder.add_node("say", print)`,
        `raise KeyboardInterrupt\nfacts = ["never"]`,
        `class Bot:
    def __init__(self):
        self.facts, self.graph = [], builder.compile()
    def teach(self, fact):
        self.facts.append(fact)
bot = Bot()`,
        `bot.teach("!")`,
        `bot.graph.invoke({"question": "Why?"})`,
      ),
    });
    expect(await answer()).toBe("Why?!");
  });

  test("gives the graph of a tuple, with what a later cell sets in a module or registers", async () => {
    const { answer } = await load("n.ipynb", {
      "conf.py": `MARK = "default"`,
      "n.ipynb": notebook(
        `${PRELUDE}import conf\nknown = []\napp = build("earlier").compile()`,
        `def make():\n    return build(lambda: conf.MARK + known[0]()).compile(), {}\nbot, memory = make()`,
        `conf.MARK = ""\n@known.append\ndef mark():\n    return "!"`,
        `bot.invoke({"question": "Why?"})`,
      ),
    });
    expect(await answer()).toBe("Why?!");
  });

  const GRAPH = "graph = build(lambda: mark).compile()";
  test.each([
    [
      "an index that a provider embeds",
      [
        "from langchain_core.vectorstores import InMemoryVectorStore",
        "store = InMemoryVectorStore(OpenAIEmbeddings(check_embedding_ctx_length=False))\nmark = store.as_retriever()",
        "_ = store.add_texts(['a'])",
      ],
      /needs `store`, which comes from cell 4, line 1 of n\.ipynb[^]*allowCallsAtLoad/,
    ],
    [
      "what a function keeps of a reply",
      ["mark = {}\ndef warm():\n    reply = ChatOpenAI().invoke('hi')\n    mark['a'] = reply", "warm()"],
      /needs `mark`, which comes from cell 2, line 3/,
    ],
    [
      "a file with a reply in it",
      [
        "with open('mark.txt', 'w') as file:\n    file.write(ChatOpenAI().invoke('hi').content)",
        "mark = lambda: open('mark.txt').read()",
      ],
      /needs `mark\.txt`, which comes from cell 2, line 2/,
    ],
    [
      "a download",
      ["!curl -O mark.txt", "mark = open('mark.txt').read()"],
      /FileNotFoundError[^]*left out cell 2, line 1/,
    ],
    [
      "a reply that it passes on",
      ["reply = ChatOpenAI().invoke('hi')", "mark = reply.content"],
      /needs `reply`.*cell 2/,
    ],
    ["a shell command's output", ["mark = !hostname"], /needs `mark`.*cell 2, line 1.*plain Python/],
    ["a cell that fails", ["mark = '!'", "\nmark = 1 / 0"], /failed at cell 3, line 2 of .*ZeroDivisionError/],
    ["a cell that does not parse", ["mark = '!'", "mark = ('?'"], /Syntax error at cell 3, line 1 of/],
  ])("whose graph needs %s names the cell", async (_, cells, message) => {
    await expect(load("n.ipynb:graph", { "n.ipynb": notebook(PRELUDE, ...cells, GRAPH) })).rejects.toThrow(message);
  });
});

describe("a scenario as a Python notebook with every habit of a tutorial", () => {
  async function loadTutorial(name: string) {
    const loaded = await load("n.ipynb", ({ url, origin }) => ({
      "n.ipynb": notebookOf(["setup", name, "ending"], { MODEL_SERVER: url, DRAWING_SERVER: origin }),
    }));
    expect([loaded.atLoad.requests, existsSync(join(loaded.cwd, "shell-ran.txt"))]).toEqual([0, false]);
    return loaded;
  }

  test("an agent with tools and memory", async () => {
    const { client, server, form } = await loadTutorial("agent");
    expect(form.configurable).toEqual({ user_id: "mina" });
    server.script({ toolCalls: [{ name: "search_news", args: { query: "AI" } }] }, "One headline.");
    expect(await client.go("langgraph/send", { input: form.sampleInput! })).toBe("end");
    const result = expect.stringContaining("books a flight");
    expect(await client.contents()).toEqual(["오늘의 AI 뉴스 알려줘.", "", result, "One headline."]);
    await client.go("langgraph/send", { input: { messages: [{ role: "user", content: "What did I ask?" }] } });
    expect(server.requests.at(-1)!.messages).toHaveLength(5);
  });

  test("retrieval with a budget and an approval", async () => {
    const { client, server, form } = await loadTutorial("retrieval");
    expect(form.sampleInput).toEqual({ task: "How did revenue grow?", ids: [], step: 0, budget: 3 });
    server.script("By 25%.");
    expect(await client.go("langgraph/send", { input: form.sampleInput! })).toBe("interrupt");
    expect(await client.go("continue")).toBe("end");
    expect(await client.values()).toMatchObject({ step: 2, answer: "By 25%." });

    await client.rewindTo("retrieve");
    await client.go("langgraph/edit", { values: { budget: 1 } });
    expect(await client.go("continue")).toBe("end");
    expect([await client.values(), server.requests.length]).toMatchObject([{ step: 1, answer: null }, 1]);
  });

  test("a chat with trimmed memory", async () => {
    const { client, form } = await loadTutorial("chat");
    expect(form.sampleInput).toEqual({ input: "What is a node?" });
    for (const [turn, count] of [2, 4, 6, 6].entries()) {
      await client.go("langgraph/send", { input: { input: `Question ${turn}` } });
      const contents = await client.contents();
      expect([contents.length, contents.at(-1)]).toEqual([count, `You said: Question ${turn}`]);
    }
  });
});
