"""Writes a recorded step as a pytest file that needs only the user's own packages."""

import re
from dataclasses import asdict, is_dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from langgraph.store.memory import InMemoryStore
from pydantic import BaseModel

from ...errors import UserError
from ...instrument.internals.graphs import node_function
from ...loading.load import LoadedGraph
from ...protocol import TestCase, WriteTestParams, WriteTestResult
from ...user_code import is_installed
from .code import Code, around, call, one_line, quoted
from .helpers import ISOLATION_HELPER, RESTORED_HELPER, comparable_helper, replies_helper, run_helper
from .imports import Imports
from .literals import Expected, Given, RecordReader
from .subgraphs import owner_of, way_to

_DEFAULT_RECURSION_LIMIT = 25


def write_test(loaded: LoadedGraph, params: WriteTestParams) -> WriteTestResult:
    if not loaded.is_importable:
        raise UserError(
            "A test has to import the graph, and a plain import of this file would make its calls or not give the "
            'graph. Build it at the top level of a .py file, with the calls under `if __name__ == "__main__":`.'
        )
    return _TestFile(loaded, params).write()


class _TestFile:
    def __init__(self, loaded: LoadedGraph, params: WriteTestParams) -> None:
        self._loaded = loaded
        self._params = params
        self._cases = params["cases"]
        self._path = [*params["graphPath"], self._cases[0]["node"]]
        self._owner = owner_of(loaded.graph, self._path)
        graph_file = Path(str(loaded.module.__file__))
        nodes = _slug("_".join(dict.fromkeys(case["node"] for case in self._cases)))
        folder = Path.cwd() if is_installed(str(graph_file)) else graph_file.parent
        self._file = Path(params.get("file") or folder / f"test_{_slug(graph_file.stem)}_{nodes[:60]}.py")
        self._imports = Imports(loaded.module, self._file)
        self._read = RecordReader({}).read
        self._given = Given(self._imports)
        self._expected = Expected(self._imports, quoted(params["varying"]["mark"]))

    def write(self) -> WriteTestResult:
        imports, cases = self._imports, self._cases
        # First, so that what these need keeps its own name and the user's classes give way.
        run = run_helper(imports, is_async=self._loaded.is_async, has_answers=any(case["answers"] for case in cases))
        replies = [replies_helper(imports)] if any(case["replies"] for case in cases) else []
        constants = self._constants()
        names = [f"test_{_slug(case['title'])}" for case in cases]
        tests = [self._test(name + "_" * names[:at].count(name), cases[at]) for at, name in enumerate(names)]
        comparable = comparable_helper(self._params["varying"], has_arrays=self._expected.has_arrays)
        restored = [RESTORED_HELPER] if any("restored(" in one_line(line) for test in tests for line in test) else []
        helpers: list[list[Code]] = [[helper] for helper in [run, comparable, *replies, ISOLATION_HELPER, *restored]]
        fixture, settings = self._fixture(constants), self._settings()
        summary = '"""A recorded step, saved from the debugger. No model is called. Tools really run."""'
        head = ["\n\n".join([summary, *imports.of_libraries()]), "", *settings]
        lines = head + [line for block in [fixture, *tests, *helpers] for line in ["\n", *block]]
        statements: list[object] = [line if isinstance(line, str) else asdict(line) for line in lines]
        return {"file": str(self._file), "statements": statements, "indent": "    "}

    def _settings(self) -> list[Code]:
        env, given = self._params["env"], self._given
        return [
            *self._imports.places(),
            around("STATE_KEYS = ", given.of(self._params["stateKeys"])),
            "# The environment that the step ran with, and placeholders for credentials that are not set.",
            around("SETTINGS = ", given.of(env["plain"])),
            around("PLACEHOLDERS = ", given.of(env["placeholders"])),
        ]

    def _fixture(self, constants: list[Code]) -> list[Code]:
        """Nothing of the project is imported while pytest collects, which it does for all files before any test."""
        own_imports, own_names = self._imports.of_project()
        has_loop = self._loaded.is_async
        names = dict.fromkeys([*own_names, "graph", "nodes", "config", "context", "store", *["loop"] * has_loop])
        has_stack = has_loop or any("stack." in step for step in self._loaded.steps)
        stack = f", {self._imports.use('contextlib', 'ExitStack')}() as stack" if has_stack else ""
        return [
            '@pytest.fixture(scope="module", autouse=True)',
            "def project():",
            f"    global {', '.join(names)}",
            f"    with isolated(){stack}:",
            *(line and around(" " * 8, line) for line in [*own_imports, "", *constants, "yield"]),
        ]

    def _constants(self) -> list[Code]:
        loaded, imports, given = self._loaded, self._imports, self._given
        settings = self._params["settings"]
        config = given.of({"configurable": {**settings.get("configurable", {}), "thread_id": settings["threadId"]}})
        loop = self._loop() if loaded.is_async else []
        name, *attributes = loaded.export_name.split(".")
        exported = imports.use(loaded.module.__name__, name, "exported" if loaded.steps or attributes else "graph")
        graph = ".".join([exported, *attributes])
        for step in loaded.steps:
            graph = step.replace("stack.enter_async", "async_stack.enter_async").format(
                graph,
                config=one_line(config),
                runtime=self._runtime() if "{runtime}" in step else "",
            )
        owner = way_to(loaded.graph, self._path, imports)
        # A store of any other kind may be a server, and is no place for a test to write.
        keeps_store = isinstance(loaded.graph.store, InMemoryStore)
        store = "graph.store" if keeps_store else self._empty_store()
        return [
            *loop,
            *([] if graph == "graph" else [f"graph = {graph}"]),
            f"nodes = {owner}.nodes",
            around("config = ", config),
            'config["configurable"] = (graph.config or {}).get("configurable", {}) | config["configurable"]',
            around("context = ", self._context()),
            f"store = {store}",
            *(
                call("store.put", *map(given.of, [tuple(item["namespace"]), item["key"], item["value"]]))
                for item in self._params["storeItems"]
            ),
        ]

    def _empty_store(self) -> str:
        """The server's store takes a `ttl`, which the plain one refuses."""
        plain = self._imports.use("langgraph.store.memory", "InMemoryStore")
        is_served = "server" in self._params["settings"]
        return f'type("Store", ({plain},), {{"supports_ttl": True}})()' if is_served else f"{plain}()"

    def _runtime(self) -> str:
        runtime = self._imports.use("langgraph_sdk.runtime", "_ExecutionRuntime")
        context = one_line(self._given.of(self._params["settings"].get("context", {})))
        return f'{runtime}(access_context="threads.create_run", store={self._empty_store()}, context={context})'

    def _loop(self) -> list[str]:
        lines = [f"loop = {self._imports.use('asyncio', 'new_event_loop')}()", "stack.callback(loop.close)"]
        if any("enter_async" in step for step in self._loaded.steps):
            lines.append(f"async_stack = {self._imports.use('contextlib', 'AsyncExitStack')}()")
            lines.append("stack.callback(lambda: loop.run_until_complete(async_stack.aclose()))")
        return lines

    def _context(self) -> Code:
        context, schema = self._params["settings"].get("context"), self._loaded.graph.context_schema
        written = self._given.of(context)
        # Early versions of LangGraph hand a dict to the node as it is.
        has_class = is_dataclass(schema) or (isinstance(schema, type) and issubclass(schema, BaseModel))
        return around("graph.context_schema(**", written, ")") if has_class and context is not None else written

    def _test(self, test_name: str, case: TestCase) -> list[Code]:
        given, read, name = self._given, self._read, case["node"]
        sent = read(case["input"]) if "input" in case else None
        # LangChain's own nodes, such as a tool node, read the state unless what they are sent has it.
        is_users = node_function(self._owner.nodes[name].bound) is not None
        needs_state = sent is None or not (is_users or (isinstance(sent, dict) and "state" in sent))
        statements = [around("state = ", given.of(self._state(name)))] if needs_state else []
        arguments: list[Code] = [f"nodes[{quoted(name)}]", "state" if needs_state else "{}"]
        if sent is not None:
            statements.append(around("sent = ", given.of(sent)))
            arguments.append("sent")
        if replies := read(case["replies"]):
            statements.append(around("changed = reply_with(monkeypatch, ", given.of(replies), ")"))
        arguments += [around("answers=", given.of(case["answers"]))] if case["answers"] else []
        checks_goto = bool(case["targets"]) and _chooses_alone(self._owner, name)
        statements += ["", around("update, goto = " if checks_goto else "update, _ = ", call("run", *arguments)), ""]
        statements += ['assert not changed, "The prompt has changed:\\n" + "\\n".join(changed)'] if replies else []
        expected = {key: read(value) for key, value in case["expected"].items()}
        statements += [around("expected = ", self._expected.of(expected))]
        statements += ["assert comparable(update, expected) == expected"]
        statements += [around("assert goto == ", given.of(case["targets"]))] if checks_goto else []
        header = f"def {test_name}({'monkeypatch' if replies else ''}):"
        return [header, *(line and around("    ", line) for line in statements)]

    def _state(self, name: str) -> dict[str, object]:
        """The keys of the node's input schema, with those that LangGraph works out, such as `remaining_steps`."""
        steps = SimpleNamespace(step=0, stop=self._params["settings"].get("recursionLimit", _DEFAULT_RECURSION_LIMIT))
        state = {}
        for key in self._owner.nodes[name].channels:
            channel: Any = self._owner.channels[key]
            if key in self._params["state"]:
                state[key] = self._read(self._params["state"][key])
            elif isinstance(channel, type):
                state[key] = channel.get(steps)  # type: ignore[attr-defined]
            elif channel.is_available():
                state[key] = channel.get()
        return state


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_").lower() or "node"


def _chooses_alone(graph: Any, name: str) -> bool:
    """Where an edge or a router leaves the node too, the record cannot tell which targets were its own choice."""
    return not graph.builder.branches.get(name) and all(source != name for source, _ in graph.builder._all_edges)
