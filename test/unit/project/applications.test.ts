/** The commands that Debug Application offers, and those that are typed. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { applicationsIn, nodeNamesIn } from "../../../src/project/applications";
import { commandText, typedCommand } from "../../../src/protocol/client/command-text";
import { scratchFolder } from "../../support/dap";

function offered(files: Record<string, string>): string[] {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return Object.entries(files)
    .flatMap(([name, text]) => applicationsIn(join(root, name), text, root))
    .map(({ kind, command, cwd }) => `${kind} ${relative(root, cwd) || "."}: ${commandText(command)}`);
}

test("a package's scripts run with its workspace's package manager, and hooks are left out", () => {
  const scripts = { predev: "x", dev: "tsx watch", prepare: "husky", lint: "eslint", test: "vitest", seed: "x" };
  expect(
    offered({
      "pnpm-lock.yaml": "",
      "api/package.json": JSON.stringify({ scripts }),
      "web/package.json": '{ "packageManager": "yarn@4.1.0", "scripts": { "start": "x" } }',
      "api/langgraph.json": '{ "graphs": { "agent": "./agent.ts:graph" } }',
    }),
  ).toEqual([
    "server api: pnpm run dev",
    "chore api: pnpm run lint",
    "tests api: pnpm run test",
    "script api: pnpm run seed",
    "server web: yarn run start",
    "server api: npx @langchain/langgraph-cli dev --no-browser",
  ]);
});

test("a Python server is named as its imports need, in each usual layout", () => {
  expect(
    offered({
      "pyproject.toml": '[project]\nname = "x"\n[project.scripts]\nserve-it = "shop.cli:main"\n[tool.x]\na = "b"',
      "main.py": "app = FastAPI(lifespan=lifespan)",
      "app/api.py": "from app.graph import build\napi: FastAPI = fastapi.FastAPI()",
      "src/shop/__init__.py": "",
      "src/shop/web.py": "def create_app():\n    app = FastAPI()\n    return app",
      "src/shop/__main__.py": "main()",
      "flat/server.py": "from graph import build\ndef make():\n    app = Starlette()\nweb = make()",
      "jobs/requirements.txt": "",
      "jobs/nightly run.py": 'if __name__ == "__main__":\n    main()',
      "tests/test_api.py": "app = FastAPI()",
      "langgraph.json": '{ "graphs": { "agent": "./agent.py:graph" } }',
    }),
  ).toEqual([
    "script .: serve-it",
    "server .: python -m uvicorn main:app --reload",
    "server .: python -m uvicorn app.api:api --reload",
    "server .: python -m uvicorn shop.web:create_app --factory --app-dir src --reload",
    "script .: python -m shop",
    "server .: python -m uvicorn server:web --app-dir flat --reload",
    'script jobs: python "nightly run.py"',
    "tests .: python -m pytest",
    "server .: langgraph dev --no-browser",
  ]);
});

test("a typed command is split as a shell would, and only what needs a shell gets one", () => {
  expect(typedCommand(`PORT=80 A="b c=d" node 'my app.js' --name="a|b"`, false)).toEqual({
    command: ["node", "my app.js", "--name=a|b"],
    env: { PORT: "80", A: "b c=d" },
  });
  expect(typedCommand("tsc && node $ENTRY", false).command).toEqual(["sh", "-c", "tsc && node $ENTRY"]);
  expect(typedCommand(String.raw`"C:\Program Files\node.exe" src\app.js`, true).command).toEqual([
    String.raw`C:\Program Files\node.exe`,
    String.raw`src\app.js`,
  ]);
  expect(typedCommand(" A=1 ", false).command).toEqual([]);
});

test("nodes are named by a text, by their function, or by a prebuilt agent", () => {
  const text = `b.addNode("plan", f).addNode(\`w\${n}\`, f)\nb.add_node(grade)\nb.add_node(name, f)\ncreate_agent(model)`;
  expect(nodeNamesIn(text)).toEqual(["plan", "grade", "model", "tools"]);
});
