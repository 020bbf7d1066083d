/** Python scripts as tutorials leave them load with no call made, and offer the input of their first one. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { load, PRELUDE } from "./support";

const script = (code: string) => ({ "s.py": PRELUDE + code });
const QUESTION = { question: "Why?" };

describe("a Python script", () => {
  test.each([
    [
      "tries a model, a tool, a node, a client and an earlier graph first",
      "s.py",
      `import openai, urllib.request
llm = ChatOpenAI()
reply = llm.invoke("hi")
print(reply.content)
def send_mail():
    print("mail sent")
@tool
def mail(to: str):
    "Mails."
    send_mail()
mail.run("me")
send_mail()
def shout(state):
    print("node ran")
    return {}
shout({})
print(openai.OpenAI().chat.completions.with_raw_response.create(model="m", messages=[]))
urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/weather")
graph = StateGraph(State).add_node(shout).add_edge(START, "shout").compile()
for chunk in graph.stream({"question": "earlier"}):
    print(chunk)
graph = build(lambda: mark()).compile()
graph.update_state({"configurable": {"thread_id": "1"}}, {"answer": "edited"})
inputs = {"question": "Why?"}
result = graph.invoke(inputs)
print("after", result)
def mark():
    return MARK or mail or result
MARK = "!"
sys.exit(3)`,
    ],
    [
      "chats in a loop that catches everything",
      "s.py:graph",
      `graph = build("!").compile()
def ask(text, suffix="?"):
    for event in graph.stream({"question": text + suffix}):
        print(event)
while True:
    try:
        ask(input("User: "))
    except:
        ask("Why")`,
    ],
    [
      "awaits at the top level",
      "s.py",
      `async def mark():
    return "!"
graph = build(await mark()).compile()
for question in ["Why?", "How?"]:
    async for chunk in graph.astream({"question": question}):
        print(chunk)`,
    ],
    [
      "calls its graph under a main guard",
      "s.py",
      `graph = build(lambda: MARK).compile()
async def main(question):
    print("main ran")
    state = {}
    state["question"] = question
    print(await graph.ainvoke(state))
if __name__ == "__main__":
    print("main ran")
    MARK = "!"
    asyncio.run(main(sys.argv[1] if len(sys.argv) > 1 else "Why?"))`,
    ],
    [
      "has a factory, which tries its graph",
      "s.py",
      `def make():
    made = build("!").compile()
    trial = made.invoke({"question": "trial"})
    print(trial["answer"])
    return made
if __name__ == "__main__":
    app = make()
    app.invoke({"question": "Why?"})`,
    ],
    [
      "makes its graph in a with block under a main guard",
      "s.py",
      `import io
builder = build(lambda: text.getvalue())
if __name__ == "__main__":
    with io.StringIO("!") as text:
        graph = builder.compile()
        print(graph.invoke({"question": "Why?"}))
        print("after")`,
    ],
    [
      "makes its graph inside main, after a question",
      "s.py:agent",
      `import io
def main():
    chat("Why?")
def chat(question):
    name = input("Name: ")
    text = io.StringIO("!")
    try:
        agent = build(text.getvalue).compile()
        print(agent.invoke({"question": question}), name)
    finally:
        text.close()
main()`,
    ],
    [
      "makes its graph inside an async session",
      "s.py",
      `from contextlib import asynccontextmanager
@asynccontextmanager
async def session():
    ticker = asyncio.create_task(asyncio.sleep(600))
    try:
        yield lambda: "closed" if ticker.done() else "!"
    finally:
        ticker.cancel()
async def main():
    async with session() as mark:
        agent = build(mark).compile()
        print(await agent.ainvoke({"question": "Why?"}))
        while input("You: "):
            pass
if __name__ == "__main__":
    asyncio.run(main())`,
    ],
    [
      "keeps its graph in an object",
      "s.py",
      `class Bot:
    def __init__(self):
        self.graph = build("!").compile()
    def chat(self, text):
        return self.graph.invoke({"question": text})
def main():
    bot = Bot()
    print(bot.chat("Why?"))
if __name__ == "__main__":
    main()`,
    ],
    [
      "tests its model in the function that makes it, and calls its graph on a thread",
      "s.py",
      `import threading
def connect():
    llm = ChatOpenAI()
    print(llm.invoke("ping").content)
    return llm
llm = connect()
builder = build(lambda: "!" if llm else "")
graph = builder.compile()
builder.add_node("later", print).add_edge("say", "later")
def work():
    graph.invoke({"question": "Why?"})
worker = threading.Thread(target=work)
worker.start()
graph.invoke({"question": "Why?"})`,
    ],
    [
      "sets things up under its main guard, and in main",
      "s.py",
      `SETTINGS = {}
graph = build(lambda: SETTINGS["mark"] + os.environ["MORE"]).compile()
def main():
    print("main ran")
    mark = "!"
    SETTINGS["mark"] = mark
    question = "Why?"
    print(graph.invoke({"question": question}))
    SETTINGS.clear()
if __name__ == "__main__":
    os.environ["MORE"] = ""
    sys.exit(main())`,
    ],
    [
      "installs a package in its set-up, and serves its graph",
      "s.py",
      `import subprocess
from concurrent.futures import ThreadPoolExecutor
def setup():
    subprocess.run([sys.executable, "-c", "print('installed')"])
    os.environ["MARK"] = "!"
setup()
graph = build(os.environ["MARK"]).compile()
def ask(question):
    return graph.invoke({"question": question})
with ThreadPoolExecutor() as pool:
    print([*pool.map(ask, ["Why?", "How?"])])
uvicorn.run(app)`,
    ],
    ["never names its graph", "s.py", `print(build("!").compile().invoke({"question": "Why?"}))`],
  ])("that %s", async (_, graph, code) => {
    const { client, atLoad, answer } = await load(graph, script(code));
    expect(atLoad).toEqual({ requests: 0, printed: [], sample: QUESTION });
    expect(client.output("console")).toContain("left out");
    await client.go("langgraph/reload");
    expect((await client.request("langgraph/diagram")).nodes).toHaveLength(3);
    expect(await answer()).toBe("Why?!");
    expect(client.printed()).toEqual(["node ran"]);
  });

  test("takes its graph from another script, calls it through a helper, and keeps the files that it would write", async () => {
    const { atLoad, answer, cwd } = await load("s.py", {
      "basic.py": `${PRELUDE}graph = build("!").compile()\nresult = graph.invoke({"question": "a"})\nprint(result)\nexit()`,
      "helpers.py": `def draw(graph):
    with open("graph.png", "wb") as file:
        file.write(graph.get_graph().draw_mermaid_png())
def run(graph, question):
    print(graph.invoke({"question": question}))`,
      "s.py": `from basic import graph
from helpers import draw, run
draw(graph)
run(graph, "Why?")
with open("answer.txt", "w") as file:
    file.write(graph.invoke({"question": "How?"})["answer"])`,
      "graph.png": "kept",
      "answer.txt": "kept",
    });
    expect(atLoad).toEqual({ requests: 0, printed: [], sample: QUESTION });
    expect(["graph.png", "answer.txt"].map((name) => readFileSync(join(cwd, name), "utf8"))).toEqual(["kept", "kept"]);
    expect(await answer()).toBe("Why?!");
  });

  test("writes the files that its graph reads, and destroys no other", async () => {
    const kept = { "answers.json": "kept", "transcript.txt": "kept", "outputs/old.txt": "kept" };
    const { answer, cwd } = await load("s.py", {
      ...kept,
      "notes/mark.txt": "stale",
      ...script(`import json, shutil
from pathlib import Path
answers = []
answers.append(ChatOpenAI().invoke("hi").content)
json.dump(answers, open("answers.json", "w"))
out = open("transcript.txt", "w")
shutil.rmtree("outputs")
os.makedirs("outputs")
Path("notes/mark.txt").write_text("!")
graph = build(lambda: "".join(file.read_text() for file in Path("notes").iterdir())).compile()
out.write(graph.invoke({"question": "Why?"})["answer"])`),
    });
    for (const name of Object.keys(kept)) expect(readFileSync(join(cwd, name), "utf8"), name).toBe("kept");
    expect(await answer()).toBe("Why?!");
  });

  test("that only builds its graph is imported whole", async () => {
    const { atLoad } = await load(
      "s.py",
      script(`import subprocess
subprocess.run([sys.executable, "-c", "print('migrated')"])
graph = build("!").compile()
def display(text):
    print(text)
display("registered")`),
    );
    expect(atLoad.printed).toEqual(["migrated", "registered"]);
  });

  test("that only builds its graph keeps what merely looks like a call or a read of the terminal", async () => {
    const { client, answer } = await load("s.py", {
      "slow.py": "import sys\nsys.started.set()\nsys.may_end.wait()",
      ...script(`import threading
from langchain_core.prompts import PromptTemplate
sys.started, sys.may_end = threading.Event(), threading.Event()
importer = threading.Thread(target=__import__, args=["slow"], daemon=True)
importer.start()
sys.started.wait()
marks = []
def note(mark):
    marks.append(mark)
class Bot:
    def run(self, question):
        return graph.invoke(question)
async def fill():
    note("1")
def reply():
    sys.may_end.set()
    importer.join()
    return ChatOpenAI().invoke("".join(marks)).content
asyncio.run(fill())
note(PromptTemplate.from_template("{n}").invoke({"n": 2}).to_string())
graph = build(reply).compile()
sys.stdin.isatty()
note("3")`),
    });
    expect(client.output("console")).not.toContain("left out");
    expect(await answer(QUESTION)).toBe("Why?You said: 123");
  });

  test("gets a reply that a module has, whichever file asks for it and however", async () => {
    const asking = (name: string) => `from langchain_openai import ChatOpenAI
${name} = ChatOpenAI().invoke("${name}").content
trial = ChatOpenAI().invoke("trial")
del trial`;
    const files = {
      "named.py": `A = "stale"\n${asking("A")}`,
      "starred.py": asking("B"),
      "plain.py": "from named import A\nmark = A",
      ...script(`from plain import mark\nfrom starred import *\ngraph = build(lambda: mark + B).compile()`),
    };
    await expect(load("s.py", files)).rejects.toThrow(/needs `A`, which comes from named\.py:3/);
    const { client, atLoad, answer } = await load("s.py", files, { allowCallsAtLoad: true });
    expect([atLoad.requests, await answer(QUESTION)]).toEqual([2, "Why?You said: AYou said: B"]);
    expect(client.output("console")).not.toContain("A = ");
  });

  test("gives a turn the messages and the settings that its own call has", async () => {
    const { client, form, answer } = await load(
      "s.py",
      script(`import operator
from typing import Annotated
class Chat(TypedDict):
    messages: Annotated[list, operator.add]
    answer: str
graph = StateGraph(Chat).add_node("say", lambda s: {"answer": s["messages"][-1].content}).add_edge(START, "say").compile()
config = {"configurable": {"thread_id": "1", "user": "mina"}}
messages = [HumanMessage(content="Why?")]
messages = graph.invoke({"messages": messages}, config)`),
    );
    expect(form).toMatchObject({ sampleInput: { messages: [{ role: "user", content: "Why?" }] } });
    expect(form.configurable).toEqual({ user: "mina" });
    expect(await answer({ messages: [{ role: "user", content: "How?" }] })).toBe("How?");
    await expect(client.request("langgraph/saveAsTest")).rejects.toThrow(/would make its calls.*__main__/);
  });

  test("that takes every question from the terminal offers none, and still gets its types", async () => {
    const { form, answer } = await load(
      "s.py",
      script(`class Chat(TypedDict):
    messages: list
    answer: str
graph = StateGraph(Chat).add_node("say", lambda s: {"answer": s["messages"][-1].content}).add_edge(START, "say").compile()
history = []
while (text := input("You: ")) != "exit":
    history.append(HumanMessage(text))
    graph.invoke({"messages": history}, {"configurable": {"user": "mina"}})`),
    );
    expect([form.sampleInput, form.configurable]).toEqual([undefined, { user: "mina" }]);
    expect(await answer({ messages: [{ role: "user", content: "How?" }] })).toBe("How?");
  });

  test("whose graph needs a model's reply is refused, until that one call is allowed", async () => {
    const files = script(`llm = ChatOpenAI()
print(llm.invoke("a trial"))
try:
    MARK = llm.invoke("a mark").content
except:
    MARK = "default"
graph = build(lambda: MARK).compile()
graph.invoke({"question": "Why?"})`);
    await expect(load("s.py", files)).rejects.toMatchObject({
      code: "needs-call",
      message: expect.stringMatching(/needs `MARK`, which comes from s\.py:18: `MARK = llm\.invoke/),
    });
    const { atLoad, answer } = await load("s.py", files, { allowCallsAtLoad: true });
    expect([atLoad.requests, await answer()]).toEqual([1, "Why?You said: a mark"]);
  });

  test("runs with the recursion limit of its own call", async () => {
    const code = `graph = build("!").add_edge("say", "say").compile()\ngraph.invoke({"question": ""}, {"recursion_limit": 3})`;
    expect(await (await load("s.py", script(code))).answer()).toContain("Recursion limit of 3 reached");
  });

  test("fails at a mistake before its graph, as a plain run does", async () => {
    const files = script(`1 / 0\ngraph = build("!").compile()\ngraph.invoke({})`);
    await expect(load("s.py", files)).rejects.toThrow(/failed at .*s\.py:15: ZeroDivisionError/);
  });
});
