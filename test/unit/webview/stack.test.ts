import { expect, test } from "vitest";
import { frameLocation } from "../../../webview/shared/stack";

test.each([
  ["    at act (/my app (old)/graph.ts:12:5)", { path: "/my app (old)/graph.ts", line: 12, column: 5 }],
  ["    at async file:///my%20app/graph.mjs:3:1", { path: "/my app/graph.mjs", line: 3, column: 1 }],
  ["    at act (file:///C:/app/graph.ts:7:2)", { path: "C:/app/graph.ts", line: 7, column: 2 }],
  ["    at Object.act (C:\\app\\graph.ts:7:2)", { path: "C:\\app\\graph.ts", line: 7, column: 2 }],
  ['  File "/app/graph.py", line 9, in act', { path: "/app/graph.py", line: 9 }],
  ['  File "/app/a b.ipynb#cell3", line 2, in act', { path: "/app/a b.ipynb", cell: 3, line: 2 }],
  ["    at run (/app/node_modules/@langchain/core/index.js:1:1)", undefined],
  ["    at process.processTicksAndRejections (node:internal/process/task_queues:95:5)", undefined],
  ['  File "<string>", line 1, in <module>', undefined],
  ["Error: see /app/graph.ts:1:1", undefined],
])("the stack line %s", (line, location) => {
  expect(frameLocation(line)).toEqual(location);
});
