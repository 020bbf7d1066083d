/** Helix itself debugs a graph, with the configuration and the commands of the manual. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { helixFolder } from "../../scripts/lib/tools.mjs";
import { CLI, ROOT, scratchFolder } from "../support/dap";

const GRAPH = `import { Annotation, interrupt, START, StateGraph } from "@langchain/langgraph";
export const graph = new StateGraph(Annotation.Root({ question: Annotation<string>, answer: Annotation<string> }))
  .addNode("shout", ({ question }) => ({ question: question.toUpperCase() }))
  .addNode("wait", () => ({}))
  .addNode("ask", ({ question }) => {
    return { answer: interrupt(question) };
  })
  .addEdge(START, "shout").addEdge("shout", "wait").addEdge("wait", "ask")
  .compile();
`;

const manual = readFileSync(join(ROOT, "docs/other-editors.md"), "utf8");
const quoted = (pattern: RegExp): string => pattern.exec(manual)![1]!;

function project(): string {
  const folder = scratchFolder();
  for (const name of [".helix", "bin"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, ".helix/languages.toml"), quoted(/```toml\n(.*?)```/s));
  writeFileSync(join(folder, "agent.ts"), GRAPH);
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  const command = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`;
  writeFileSync(join(folder, "bin/langgraph-debugger"), command, { mode: 0o755 });
  return folder;
}

/** With none of the developer's own settings, and a tmux server of its own. */
function openHelix(cwd: string) {
  const tools = helixFolder();
  const PATH = [join(cwd, "bin"), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, XDG_CONFIG_HOME: cwd, XDG_CACHE_HOME: cwd };
  const [tmux, ...server] = [join(tools, "tmux"), "-u", "-f", "/dev/null", "-S", "tmux"] as const;
  const ask = (...args: string[]) => execFileSync(tmux, [...server, ...args], { cwd, env, encoding: "utf8" });
  ask("new-session", "-d", "-x", "150", "-y", "30", join(tools, "hx"), "agent.ts");
  onTestFinished(() => void spawnSync(tmux, [...server, "kill-server"], { cwd }));
  const screen = () => ask("capture-pane", "-p");
  return {
    press: (...keys: string[]) => ask("send-keys", ...keys),
    shows: (text: string | RegExp) => expect.poll(screen).toMatch(text),
    hides: (text: string) => expect.poll(screen).not.toMatch(text),
  };
}

test("Helix steps, stops at a line breakpoint, shows the state and answers an interrupt", async () => {
  const { press, shows, hides } = openHelix(project());
  // Helix puts its cursor on the stop's line once it has taken the stop in.
  const stopsAt = (line: number, text: string) => shows(new RegExp(`sel +${line}:\\d+\\s+Thread 1 stopped.*${text}`));
  await shows("Loaded 1 file");
  press(quoted(/`(:debug-start .*?)`/), "Enter");
  await stopsAt(3, "entry Paused before shout");

  press("6G", "Space", "G", "b");
  await shows(/● +6/);
  press("n");
  await stopsAt(4, "step Paused before wait");
  press("c");
  await stopsAt(5, "breakpoint Paused before ask");
  press("c");
  await stopsAt(5, 'ask asks: "HI"');
  press("Escape");
  await hides("Toggle breakpoint");

  press(quoted(/`(:debug-eval '.*?)`/), "Enter");
  await shows("Finished");
  press("Space", "G", "v");
  await shows('answer: string = "yes"');
  press("t");
  await shows("Terminated debugging session");
});
