/** The main job, where systems differ: paths, line ends, encodings, pipes, locks and the end of processes. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { CLI, startDebugger } from "../support/dap";
import { isRunning } from "../support/is-running";
import { LANGUAGES, projectIn } from "./projects";

const asking = (content: string) => ({ messages: [{ role: "user", content }] });

/** As VS Code writes it. */
const withSmallDrive = (path: string) => path.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());

test("JSON that has lost its quotes to the shell is refused, on Windows with the way round that", () => {
  const { status, stderr } = spawnSync(process.execPath, [CLI, "run", "agent", "--input", "{n:1}"], {
    encoding: "utf8",
  });
  expect([status, stderr.includes('use --input "@FILE"')]).toEqual([2, process.platform === "win32"]);
});

describe.each(LANGUAGES)("$name", (language) => {
  test("the command line runs a graph through a version manager's shim, and exports and imports its thread", () => {
    const { cwd, file, shim } = projectIn(language);
    const command = (...args: string[]) =>
      spawnSync(process.execPath, [withSmallDrive(CLI), ...args], { cwd, encoding: "utf8" });
    const run = (graph: string, text: string, thread: string) =>
      command("run", graph, "--input", JSON.stringify(asking(text)), "--thread", thread, "--runtime", shim, "--json");

    const ran = run("agent", 'C:\\새 "폴더"', "하나");
    expect(ran).toMatchObject({ status: 0, stderr: expect.stringContaining("인사 ✓") });
    expect(JSON.parse(ran.stdout).values.messages).toMatchObject(
      ['C:\\새 "폴더"', "안녕 Мина", "2"].map((content) => ({ content })),
    );

    // Where the disk ignores case, another spelling is the same graph.
    const failed = run(existsSync(file.toLowerCase()) ? file.toLowerCase() : file, "fail", "둘");
    expect(failed.status).toBe(1);
    expect(JSON.parse(failed.stdout).error).toMatchObject({ message: "실패", source: { path: file, line: 8 } });

    const key = `Граф.${language.ending}:graph`;
    expect(command("threads", "export", key, "하나", "스레드.json")).toMatchObject({ status: 0 });
    expect(readFileSync(join(cwd, "스레드.json"), "utf8")).not.toContain("프로젝트");
    expect(command("threads", "import", "스레드.json")).toMatchObject({ status: 0 });
    const { threads }: { threads: { graph: string }[] } = JSON.parse(command("threads", "list", "--json").stdout);
    expect(threads.map(({ graph }) => graph)).toEqual(Array(3).fill(key));
  });

  test("an application's call is recorded, and is held and changed in the adapter", async () => {
    const { cwd, shim } = projectIn(language);
    const script = Object.keys(language.script)[0]!;
    const recorded = spawnSync(process.execPath, [CLI, "record", "--", shim, script], { cwd, encoding: "utf8" });
    expect([recorded.status, recorded.stdout.trim()]).toEqual([3, "2"]);
    expect(recorded.stderr).toContain(`${script}:graph: 1 call`);

    const client = startDebugger();
    const command = [language.runtime, script];
    expect(await client.launch({ command, cwd: withSmallDrive(cwd), stopOnEntry: true })).toMatchObject({
      reason: "entry",
    });
    await client.go("langgraph/edit", { values: { n: 10 } });
    expect(await client.go("continue")).toBe("end");
    expect([client.printed(), client.bodies("exited")]).toEqual([["11"], [{ exitCode: 3 }]]);
  });

  test("the adapter loads, steps, rewinds, removes a message, reloads, and reopens the thread", async () => {
    const { cwd, file, setWord } = projectIn(language);
    const launch = { graph: "agent", cwd: withSmallDrive(cwd), threadId: "하나", runtimeExecutable: language.runtime };
    const client = startDebugger();
    expect(await client.launch({ ...launch, input: asking("hello") })).toMatchObject({ reason: "entry" });
    expect(await client.frames()).toMatchObject([{ name: "greet", source: { path: file }, line: 6 }]);
    expect(await client.where("next")).toBe("step count");
    await client.go("continue");
    expect(await client.contents()).toEqual(["hello", "안녕 Мина", "2"]);
    expect(client.printed()).toEqual(["인사 ✓"]);
    expect(await client.request("langgraph/reload", { ifChanged: true })).toEqual({ reloaded: false });

    await client.rewindTo("count");
    await client.go("langgraph/removeMessages", { ids: [(await client.messages())[0]!.id!] });
    await client.go("continue");
    expect(await client.contents()).toEqual(["안녕 Мина", "1"]);

    setWord("привет");
    await client.go("langgraph/reload", { ifChanged: true });
    await client.rewindTo("greet");
    await client.go("continue");
    expect(await client.contents()).toEqual(["hello", "привет Мина", "2"]);

    const second = startDebugger();
    await second.launch(launch);
    await expect(second.request("langgraph/clearMessages", {})).rejects.toMatchObject({ code: "thread-in-use" });
    await client.close();
    await second.go("langgraph/clearMessages", {});
    expect(await second.contents()).toEqual([]);
  });

  test.each(["Stop", "a killed adapter"])("%s ends a busy node and the process that it started", async (how) => {
    const { cwd, shim } = projectIn(language);
    const client = startDebugger();
    await client.launch({ graph: "agent", cwd, runtimeExecutable: shim, input: asking("spin") });
    await client.request("continue", { threadId: 1 });
    const written = () => existsSync(join(cwd, "pids")) && readFileSync(join(cwd, "pids"), "utf8");
    const pids = (await vi.waitUntil(written, { timeout: 60_000 })).split(" ").map(Number);
    expect(pids.map(isRunning)).toEqual([true, true]);
    if (how === "Stop") await client.close();
    else client.process.kill("SIGKILL");
    await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  });
});
