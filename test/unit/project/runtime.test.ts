/** Which Node or Python runs a project. */
import { delimiter, dirname, join } from "node:path";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { resolveProject } from "../../../src/project/resolve";
import { launchAttributes } from "../../../src/protocol/client/launch";
import { bareFolder, type Files } from "../../projects/scratch";

const PROGRAM = "#!/bin/sh\necho v20.1.0\n";

afterEach(() => vi.unstubAllEnvs());

/** A machine of which `files` is the home folder, with the project in `work/`. `~` in `variables` stands for it. */
async function runtimeOn(
  files: Files,
  graph: string,
  variables: Record<string, string>,
  more: Record<string, string | undefined> = {},
) {
  const home = bareFolder({ "work/g.ts": "", "work/g.py": "", ...files });
  for (const name of Object.keys(process.env).filter((key) => /^(?:CONDA|VIRTUAL|SHELL)/.test(key))) {
    vi.stubEnv(name, undefined);
  }
  for (const [name, value] of Object.entries({ HOME: "~", ...variables }))
    vi.stubEnv(name, value.replaceAll("~", home));
  const attributes = Object.fromEntries(Object.entries(more).map(([name, value]) => [name, value?.replace("~", home)]));
  const found = await resolveProject(launchAttributes.parse({ cwd: join(home, "work"), graph, ...attributes }));
  return { ...found, executable: found.runtime.executable.replace(home, "~") };
}

describe("Node", () => {
  const nodeOf = (version: string) => `#!/bin/sh\n[ "$1" = -p ] && echo "<node>$0</node>" || echo v${version}\n`;

  it.each([
    [{ "work/.nvmrc": "v22\r\n" }, "22"],
    [{ ".node-version": "\uFEFF22.11.0" }, "22.11.0"],
    [{ "work/package.json": { volta: { node: "22.11.0" } } }, "22.11.0"],
    [{ "work/.tool-versions": "python 3.12\nnodejs 22.11.0" }, "22.11.0"],
    [{ "work/mise.toml": '[tools]\nnode = "22"' }, "22"],
  ])("is the one that the login shell's version manager gives for %j", async (pin, version) => {
    const manager = { ".profile": 'nvm() { PATH="$HOME/$1/$2"; }', [`use/${version}/node`]: nodeOf("22.11.0") };
    const files = { ...pin, ...manager, "bin/node": nodeOf("220.0.0") };
    const { executable, runtime, env } = await runtimeOn(files, "g.ts", { PATH: "~/bin", SHELL: "/bin/sh" });
    expect(executable).toBe(`~/use/${version}/node`);
    expect(env.PATH?.split(delimiter)[0]).toBe(dirname(runtime.executable));
  });

  it("comes from PATH where that has the pinned one, and with a warning where nothing has", async () => {
    const pinning = (version: string) =>
      runtimeOn({ "work/.nvmrc": version, "bin/node": PROGRAM }, "g.ts", { PATH: "~/bin" });
    expect(await pinning("20")).toMatchObject({ executable: "~/bin/node", warnings: [] });
    expect(await pinning("22")).toMatchObject({
      executable: "~/bin/node",
      warnings: [expect.stringMatching(/asks for Node 22, which was not found.* v20\.1\.0/)],
    });
  });

  it.each([undefined, process.execPath])(
    "is the desktop editor, run as Node, with no other and %s named",
    async (named) => {
      Object.assign(process.versions, { electron: "37.0.0" });
      onTestFinished(() => void Reflect.deleteProperty(process.versions, "electron"));
      const variables = { PATH: "~/bin", ELECTRON_RUN_AS_NODE: "1" };
      expect(await runtimeOn({}, "g.ts", variables, { runtimeExecutable: named })).toMatchObject({
        executable: process.execPath,
        env: { ELECTRON_RUN_AS_NODE: "1" },
      });
      expect((await runtimeOn({ "bin/node": PROGRAM }, "g.ts", variables)).env.ELECTRON_RUN_AS_NODE).toBeUndefined();
    },
  );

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

  it.each([
    ["usr", true, "work/.venv"],
    ["miniconda", true, "work/.venv"],
    ["other/.venv", true, "work/.venv"],
    ["envs/chosen", true, "envs/chosen"],
    ["work/venv", true, "work/venv"],
    ["usr", false, "usr"],
  ])("with the editor on %s, and a .venv being %s, is the one in %s", async (editors, hasOwn, expected) => {
    const files = {
      ...Object.fromEntries(["other/.venv", "envs/chosen", "work/venv"].map((at) => [`${at}/pyvenv.cfg`, ""])),
      ...{ "miniconda/conda-meta/history": "", "miniconda/condabin/conda": "", "bin/python3": PROGRAM },
      ...(hasOwn && { "work/.venv/bin/python": PROGRAM }),
      [`${editors}/bin/python`]: PROGRAM,
    };
    const found = await runtimeOn(files, "g.py", { PATH: "~/bin" }, { __editorsPython: `~/${editors}/bin/python` });
    expect(found.executable).toBe(`~/${expected}/bin/python`);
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
    expect((await runtimeOn(files, "g.py", { PATH: "~/bin" }, { runtimeExecutable: chosen })).executable).toBe(
      expected,
    );
  });

  it("is refused when there is no such program", () =>
    expect(runtimeOn(files, "g.py", { PATH: "~/bin" }, { runtimeExecutable: "nope" })).rejects.toThrow(
      `"runtimeExecutable" is nope`,
    ));
});
