import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { compilePlace } from "../../src/project/compile-place";
import { scratchFolder } from "../support/dap";

/** ¹ marks the innermost frame, and ² its caller. */
test.for([
  ["export const graph = builder.¹compile().withConfig({});", "graph"],
  ["const own = builder.¹compile();\nexport { own as agent };", "agent"],
  ["export default ¹createAgent({ model });", "default"],
  ["const agent = createAgent¹({ model });", "agent"],
  ["module.exports.chat = builder.¹compile();", "chat"],
  ["async function make() { const made = b.¹compile(); return made; }\nexport const chat = await ²make();", "chat"],
  ["const make = () => ¹createAgent({});\napp.post('/', () => { const agent = ²make(); });", "make"],
  ["function serve() { const graph = b.¹compile(); return express(); }\nconst app = ²serve();", "serve"],
  ["function main() { const a = x.¹compile(); const b = y.compile(); }\n²main();", "main#1"],
  ["function main() { const a = x.compile(); const b = y.¹compile(); }\n²main();", "main"],
  ["class Bot { constructor() { this.graph = b.¹compile(); } }\nconst bot = ²new Bot();", "Bot.constructor"],
  ["app.post('/', async () => { await b.¹compile().invoke({}); });", "anonymous"],
  ["const result = await b.¹compile().invoke({});", "anonymous"],
  ["import { agent as mine } from './other.js';\nconst result = await mine.¹invoke({});", "other.ts:agent"],
])("%s names its graph %s, wherever its lines are", ([source, expected]) => {
  const folder = scratchFolder();
  const path = join(folder, "app.ts");
  writeFileSync(join(folder, "other.ts"), "");
  const lines = `\n\n${source}`.split("\n");
  writeFileSync(path, lines.join("\r\n").replace(/[¹²]/g, ""));
  const frames = ["¹", "²"].flatMap((mark) =>
    lines.flatMap((text, at) => (text.includes(mark) ? { path, line: at + 1, column: text.indexOf(mark) + 1 } : [])),
  );
  const { file, name } = compilePlace(frames)!;
  expect(`${basename(file)}:${name}`.replace("app.ts:", "")).toBe(expected);
});
