/** Which Node or Python runs a project. */
import { delimiter, dirname, join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { resolveProject } from "../../../src/project/resolve";
import { launchAttributes } from "../../../src/protocol/client/launch";
import { bareFolder, type Files } from "../../projects/scratch";

const PROGRAM = "#!/bin/sh\necho v20.1.0\n";

afterEach(() => vi.unstubAllEnvs());

/** A machine of which `files` is the home folder, with the project in `work/`. `~` in `variables` stands for it. */
async function runtimeOn(files: Files, graph: string, variables: Record<string, string>, runtimeExecutable?: string) {
  const home = bareFolder({ "work/g.ts": "", "work/g.py": "", ...files });
  for (const name of Object.keys(process.env).filter((key) => /^(?:NVM|FNM|VOLTA|XDG|CONDA|VIRTUAL|SHELL)/.test(key))) {
    vi.stubEnv(name, undefined);
  }
  for (const [name, value] of Object.entries({ HOME: "~", ...variables }))
    vi.stubEnv(name, value.replaceAll("~", home));
  const found = await resolveProject(launchAttributes.parse({ cwd: join(home, "work"), graph, runtimeExecutable }));
  return { ...found, executable: found.runtime.executable.replace(home, "~") };
}

describe("Node", () => {
  it.each([
    [{ "work/.nvmrc": "v22\r\n" }, ".nvm/versions/node/v22.11.0/bin/node"],
    [{ ".node-version": "\uFEFF22.11.0" }, ".local/share/fnm/node-versions/v22.11.0/installation/bin/node"],
    [{ "work/package.json": { volta: { node: "22.11.0" } } }, ".volta/tools/image/node/22.11.0/bin/node"],
    [{ "work/.tool-versions": "python 3.12\nnodejs 22.11.0" }, ".asdf/installs/nodejs/22.11.0/bin/node"],
    [{ "work/mise.toml": '[tools]\nnode = "22"' }, ".local/share/mise/installs/node/22.11.0/bin/node"],
  ])("is the newest that matches %j", async (pin, node) => {
    const others = ["22.9.0", "220.0.0"].map((version) => [node.replace("22.11.0", version), PROGRAM]);
    const files = { ...pin, [node]: PROGRAM, ...Object.fromEntries(others), "bin/node": PROGRAM };
    const { executable, runtime, env } = await runtimeOn(files, "g.ts", { PATH: "~/bin" });
    expect(executable).toBe(`~/${node}`);
    expect(env.PATH?.split(delimiter)[0]).toBe(dirname(runtime.executable));
  });

  it("comes from PATH, with a warning, when the pinned one is not installed", async () => {
    const found = await runtimeOn({ "work/.nvmrc": "22", "bin/node": PROGRAM }, "g.ts", { PATH: "~/bin" });
    expect(found.executable).toBe("~/bin/node");
    expect(found.warnings).toEqual([expect.stringMatching(/asks for Node 22, which is not installed.* v20\.1\.0/)]);
  });

  it("is not code-server's own while there is another", async () => {
    const files = { "editor/bin/node": PROGRAM, "editor/share/code-server/out/node/entry.js": "", "bin/node": PROGRAM };
    expect((await runtimeOn(files, "g.ts", { PATH: "~/editor/bin:~/bin" })).executable).toBe("~/bin/node");
    expect((await runtimeOn(files, "g.ts", { PATH: "~/editor/bin" })).executable).toBe("~/editor/bin/node");
  });

  it("comes from the login shell when PATH has none", async () => {
    const wrapper = `#!/bin/sh\nexec "${process.execPath}" -p "process.execPath = '$0'; $2"\n`;
    const files = { ".profile": 'echo Welcome; PATH="$HOME/own"', "own/node": wrapper };
    expect((await runtimeOn(files, "g.ts", { PATH: "~/bin", SHELL: "/bin/sh" })).executable).toBe("~/own/node");
  });
});

describe("Python", () => {
  const places = ["work/.venv", "work/env", "active", "conda", "work/py312", ".venv"];
  const variables = { PATH: "~/bin", VIRTUAL_ENV: "~/active", CONDA_PREFIX: "~/conda" };

  const marks = { "work/py312/pyvenv.cfg": "", "work/a-tool/bin/python": PROGRAM };

  it.each(places)("is the one in %s when no nearer one exists", async (place) => {
    const files = Object.fromEntries(places.slice(places.indexOf(place)).map((at) => [`${at}/bin/python`, PROGRAM]));
    const { executable, runtime } = await runtimeOn({ ...files, ...marks, "bin/python3": PROGRAM }, "g.py", variables);
    expect([executable, runtime.script]).toEqual([`~/${place}/bin/python`, "python/main.py"]);
  });

  it("else comes from PATH, or is missed by name", async () => {
    expect((await runtimeOn({ "bin/python3": PROGRAM }, "g.py", variables)).executable).toBe("~/bin/python3");
    await expect(runtimeOn({}, "g.py", variables)).rejects.toThrow(/Python was not found.*"runtimeExecutable"/);
  });
});

describe("runtimeExecutable", () => {
  const files = { "work/.venv/bin/python": PROGRAM, "work/tools/py": PROGRAM, "bin/pypy": PROGRAM };

  it.each([
    ["tools/py", "~/work/tools/py"],
    ["pypy", "~/bin/pypy"],
  ])("%s wins over the project's own", async (chosen, expected) => {
    expect((await runtimeOn(files, "g.py", { PATH: "~/bin" }, chosen)).executable).toBe(expected);
  });

  it("is refused when there is no such program", () =>
    expect(runtimeOn(files, "g.py", { PATH: "~/bin" }, "nope")).rejects.toThrow(`"runtimeExecutable" is nope`));
});
