import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compilePlace } from "../../src/project/compile-place";
import { placeOfInlineFrame } from "../../src/runner/node/loading/inline-scripts";
import { scratchFolder } from "../support/dap";

const WRITTEN = `import { createAgent } from "langchain";
// builder.compile() needs no checkpointer.
export const first = builder.compile();
export const second = builder
  .compile();
export const agent = createAgent<State>({ model });
`;
/** As tsx 4.23 runs it. */
const RUN = `var import_langchain=require("langchain");const first=builder.compile();const second=builder.compile();const agent=(0,import_langchain.createAgent)({model});`;

test.for([
  { name: "first", offset: RUN.indexOf("compile") },
  { name: "second", offset: RUN.lastIndexOf("compile") },
  { name: "agent", offset: RUN.indexOf("({model") },
])("a graph that tsx compiles from a data: URL is named $name", ({ name, offset }) => {
  const file = join(scratchFolder(), "my graph.ts");
  writeFileSync(file, WRITTEN);
  const url = `data:text/javascript,${encodeURIComponent(`(()=>{\n${RUN}\n})()`)}?filePath=${encodeURIComponent(file)}`;
  expect(compilePlace([placeOfInlineFrame(`    at ${url}:2:${offset + 1}`)!])).toEqual({ file, name });
  expect(placeOfInlineFrame(`    at Object.<anonymous> (${url}:3:3)`)).toBeUndefined();
});
