/** One small project in each language, as a user of Windows or macOS might have it. */
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { write } from "../projects/scratch";
import { ROOT } from "../support/dap";
import { PYTHON_EXECUTABLE } from "../support/python";

const TYPESCRIPT = `import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { WORD } from "./wörter";

function greet({ messages }: typeof MessagesAnnotation.State) {
  console.log("인사 ✓");
  if (messages[0].content === "fail") throw new Error("실패");
  if (messages[0].content === "spin") {
    const child = spawn(process.execPath, ["-e", "setTimeout(() => {}, 120_000)"]);
    writeFileSync("pids", \`\${process.pid} \${child.pid}\`);
    for (;;);
  }
  return { messages: [{ role: "ai", content: \`\${WORD} \${process.env.WHO}\` }] };
}
export const graph = new StateGraph(MessagesAnnotation)
  .addNode("greet", greet)
  .addNode("count", ({ messages }) => ({ messages: [{ role: "ai", content: String(messages.length) }] }))
  .addEdge("__start__", "greet")
  .addEdge("greet", "count")
  .compile();
`;

const PYTHON = `import os, pathlib, subprocess, sys
from langgraph.graph import MessagesState, StateGraph
from wörter import WORD


def greet(state):
    print("인사 ✓")
    if state["messages"][0].content == "fail": raise ValueError("실패")
    if state["messages"][0].content == "spin":
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
        pathlib.Path("pids").write_text(f"{os.getpid()} {child.pid}")
        while True: pass
    return {"messages": [("ai", f"{WORD} {os.environ['WHO']}")]}

async def count(state):
    return {"messages": [("ai", str(len(state["messages"])))]}

graph = StateGraph(MessagesState).add_sequence([greet, count]).set_entry_point("greet").compile()
`;

/** In both, the node fails in line 8. */
export const LANGUAGES = [
  {
    name: "TypeScript",
    ending: "ts",
    source: TYPESCRIPT,
    word: 'export const WORD = "%";\n',
    runtime: process.execPath,
    script: {
      "앱.mjs": `import { Annotation, StateGraph } from "@langchain/langgraph";
export const graph = new StateGraph(Annotation.Root({ n: Annotation() }))
  .addNode("add", ({ n }) => ({ n: n + 1 }))
  .addEdge("__start__", "add")
  .compile();
console.log((await graph.invoke({ n: 1 })).n);
process.exit(3);
`,
    },
  },
  {
    name: "Python",
    ending: "py",
    source: PYTHON,
    word: 'WORD = "%"\n',
    runtime: PYTHON_EXECUTABLE,
    script: {
      "앱.py": `from typing import TypedDict
from langgraph.graph import StateGraph
State = TypedDict("State", {"n": int})
graph = StateGraph(State).add_node("add", lambda state: {"n": state["n"] + 1}).set_entry_point("add").compile()
print(graph.invoke({"n": 1})["n"])
raise SystemExit(3)
`,
    },
  },
];

const fromNotepad = (text: string): string => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

/** Inside the repository, where it finds the packages. */
export function projectIn({ ending, source, word, runtime, script: application }: (typeof LANGUAGES)[number]) {
  mkdirSync(join(ROOT, ".scratch"), { recursive: true });
  const parent = mkdtempSync(join(ROOT, ".scratch", "platform-"));
  // The shim ends a moment after its child, and Windows keeps its folder until then. `rmSync` would not wait.
  onTestFinished(() => rm(parent, { recursive: true, maxRetries: 10 }));
  const [shim, script] =
    process.platform === "win32"
      ? ["shim.cmd", `@"${runtime}" %*\r\n`]
      : ["shim", `#!/bin/sh\nexec "${runtime}" "$@"\n`];
  const cwd = write(join(parent, "내 프로젝트 (1) é"), {
    "package.json": { type: "module" },
    "langgraph.json": fromNotepad(`{\n"graphs": { "agent": "./Граф.${ending}:graph" }\n}\n`),
    ".env": fromNotepad("WHO=Мина\nOTHER=1\n"),
    [`Граф.${ending}`]: fromNotepad(source),
    [shim]: script,
    ...application,
  });
  const setWord = (text: string) => write(cwd, { [`wörter.${ending}`]: fromNotepad(word.replace("%", text)) });
  setWord("안녕");
  return { cwd, file: join(cwd, `Граф.${ending}`), shim: join(cwd, shim), setWord };
}
