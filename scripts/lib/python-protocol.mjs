/** The text of the Python runner's protocol.py. */
import { readFile } from "node:fs/promises";
import { build } from "esbuild";
import { pascalCase, PythonTypes, snakeCase } from "./python-types.mjs";

export const PROTOCOL_FILE = "src/runner/python/_langgraph_debugger/protocol.py";

const SCHEMA_FILES = [
  "values",
  "graph",
  "runner/activity",
  "runner/recorded-store",
  "runner/tries",
  "runner/events",
  "runner/app-threads",
  "runner/conform",
  "runner/call-gate",
  "runner/methods",
  "runner/host-methods",
  "runner/application",
];

const HEAD = `"""The runner protocol. Do not edit: \`node scripts/python-protocol.mjs\` writes this file from src/protocol.

The comments there say what each field means. The user's own data is \`object\`, and a tuple arrives as a list.
The functions build what the runner sends, and leave out each optional field that is \`None\`.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, Generic, Literal, TypedDict, TypeVar, final

if TYPE_CHECKING:
    # Python 3.10 lacks it, and the runner must start where nothing is installed.
    from typing_extensions import NotRequired
`;

const METHOD_CLASSES = `Params = TypeVar("Params")
Result = TypeVar("Result")


class HostMethod(Generic[Params, Result]):
    def __init__(self, name: str) -> None:
        self.name = name


class Notification(Generic[Params]):
    def __init__(self, name: str) -> None:
        self.name = name`;

export async function protocolSource() {
  const [limits, versions, ...modules] = await constantsOf(["limits", "versions", ...SCHEMA_FILES]);
  const schemas = Object.assign({}, ...modules);
  const types = new PythonTypes(schemas);

  const handlers = ["runnerMethods", "applicationMethods"].map((table) => {
    const fields = Object.entries(schemas[table]).map(([name, { params, result }]) => {
      const given = types.received(params, `${pascalCase(name)}Params`);
      return `    ${name}: Callable[[${given}], Future[${types.sent(result, `${pascalCase(name)}Result`)}]]`;
    });
    return [`class ${pascalCase(table)}(TypedDict):`, ...fields].join("\n");
  });
  const questions = Object.entries(schemas.hostMethods).map(([name, { params, result }]) => {
    const given = types.sent(params, `${pascalCase(name)}Params`);
    return constant(name, `HostMethod[${given}, ${types.received(result, `${pascalCase(name)}Result`)}]`);
  });
  const { report, filesNews: files, applicationNews } = schemas;
  const notifications = Object.entries({ report, files, ...applicationNews }).map(([name, params]) =>
    constant(name, `Notification[${types.sent(params)}]`),
  );
  types.received(schemas.secretTexts);

  const ofPython = Object.entries(versions).filter(([name]) => name.includes("PYTHON"));
  // A list is laid out as ruff would have it.
  const literal = (value) =>
    Array.isArray(value) ? `[\n${value.map((item) => `    ${literal(item)},\n`).join("")}]` : JSON.stringify(value);
  const values = [...Object.entries(limits), ...ofPython].map(([name, value]) => `${name} = ${literal(value)}`);
  const blocks = [
    [HEAD, ...values].join("\n"),
    ...types.definitions(),
    ...handlers,
    METHOD_CLASSES,
    [...questions, ...notifications].join("\n"),
  ];
  return `${blocks.join("\n\n\n")}\n`;
}

const constant = (name, type) => `${snakeCase(name).toUpperCase()} = ${type}("${name}")`;

/** Each file's constants, also those that it does not export, so that a type has one name in both languages. */
async function constantsOf(files) {
  const imports = files.map((file, at) => `import * as file${at} from "./${file}";`);
  const exportAll = async ({ path }) => ({
    contents: (await readFile(path, "utf8")).replace(/^const /gm, "export const "),
    loader: "ts",
  });
  const { outputFiles } = await build({
    stdin: {
      contents: `${imports.join("")} export default [${files.map((_, at) => `file${at}`)}];`,
      resolveDir: "src/protocol",
    },
    bundle: true,
    format: "esm",
    write: false,
    plugins: [{ name: "export-all", setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, exportAll) }],
  });
  return (await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString("base64")}`))
    .default;
}
