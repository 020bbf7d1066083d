import { expect, test } from "vitest";
import { scratchFolder, startDebugger } from "../support/dap";
import { PYTHON_EXECUTABLE } from "../support/python";
import { PROGRAMS } from "./support";

const MINA = { namespace: ["users"], key: "mina" };
const liking = (likes: string) => [{ ...MINA, value: { likes } }];

test.for([
  { language: "Node", command: () => [process.execPath, "memory.mjs"] },
  { language: "Python", command: () => [PYTHON_EXECUTABLE, "memory.py"] },
])("a $language application keeps its store and its stream, and both are seen", async ({ command }) => {
  const client = startDebugger();
  const store = (checkpointId?: string) => client.request("langgraph/store", { checkpointId });
  await client.launch({ command: command(), cwd: PROGRAMS, storage: scratchFolder() }, () => client.breakAt("recall"));
  expect((await client.request("langgraph/activity")).tasks).toMatchObject([
    { path: "sub/learn", storeOperations: [{ operation: "put" }], events: { length: 200, 199: { index: 299 } } },
  ]);
  const before = (await client.history()).find(({ next }) => next.includes("sub"))!.id;
  expect(await store(before)).toMatchObject({ supplied: false, items: liking("tea"), changedSince: liking("coffee") });

  await client.request("langgraph/putStoreItem", liking("juice")[0]);
  expect(await client.go("continue")).toBe("end");
  await client.until(() => client.output("stdout").includes("301 juice") && client.bodies("exited")[0]);
  await expect.poll(store).toMatchObject({ isFromRecord: true, items: liking("juice") });
  await expect(client.request("langgraph/deleteStoreItem", MINA)).rejects.toThrow("out of reach");
});
