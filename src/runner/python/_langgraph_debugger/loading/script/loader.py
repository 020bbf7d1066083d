"""One load: it takes over the import of the user's modules, and is what their rewritten code calls."""

import ast
import builtins
import json
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from langgraph.graph import StateGraph

from ...errors import UserError
from ...instrument.internals.patching import Hook, replace
from ...main_thread import MainThread
from ...protocol import LoadParams
from ...user_code import is_user_file
from .arrival import Arrival, Arrived, Kept
from .execution import Execution
from .file_plans import EntryPlanner
from .functions import Functions
from .guards import Act, Guards, Leave, Stopped
from .honoured_magics import HONOURED, expanded, words_of
from .imported import ImportedModule
from .magics import LOADER
from .plan import Plan
from .refusals import no_such_graph
from .report import Report
from .source import Statement, Text, statements_of_file, statements_of_notebook
from .target import Target, find_target
from .usage import statements_in, usage_of
from .vocabulary import may_be_script

_SET_UP: frozenset[Act] = frozenset(
    ["write", "overwrite", "secret", "terminal", "request", "shell", "serve", "embeddings", "update"]
)


@dataclass
class Entry:
    """The graph's own file, after it has run."""

    statements: list[Statement]
    functions: Functions
    target: Target
    plan: Plan
    execution: Execution


@dataclass
class GraphCall:
    graph: object
    arguments: tuple[Any, ...]
    options: dict[str, Any]


class Loader:
    OWN = (Stopped, Arrived)

    def __init__(self, params: LoadParams, main_thread: MainThread) -> None:
        self.main_thread = main_thread
        self.allows_calls = params.get("allowCalls", False)
        self.report = Report()
        self.arrival = Arrival(main_thread)
        self.guards = Guards(lambda *call: self.graph_calls.append(GraphCall(*call)))
        self.graph_calls: list[GraphCall] = []
        self.last_compiled: object = None
        self.entry: Entry | None = None
        # By file name, for the functions that the first call goes through.
        self.sources: dict[str, list[ast.stmt]] = {}
        self._file = params["file"]
        self._name = params.get("exportName", "").partition(".")[0] or None
        self._is_served = "server" in params
        self._texts: dict[str, Text] = {}
        self._imported_names: set[str] = set()

    @contextmanager
    def loading(self) -> Iterator[Leave]:
        """Once per process. A factory is called inside it too."""
        setattr(builtins, LOADER, self)
        replace(SourceFileLoader, "exec_module", self._import)
        replace(StateGraph, "compile", self._compile)
        with self.guards.allowing(_SET_UP | {"call"} if self.allows_calls else _SET_UP) as leave:
            yield leave

    def run_notebook(self, module: ModuleType, cells: list[str], cell: int | None) -> None:
        self._run_entry(module, statements_of_notebook(self._file, cells), cell)

    def skips(self, number: int) -> bool:
        if self.guards.are_up:
            self.report.note_numbered(number)
        return self.guards.are_up

    def arrive(self, variables: dict[str, Any], number: int | None = None) -> None:
        if self._is_arriving(number):
            self.arrival.arrive(variables)

    async def park(self, variables: dict[str, Any], number: int | None = None) -> None:
        if self._is_arriving(number):
            await self.arrival.park(variables)

    def kept(self, manager: AbstractContextManager[object]) -> AbstractContextManager[object]:
        return Kept(manager, self.main_thread) if self.arrival.is_awaited else manager

    def is_leaving(self) -> bool:
        return isinstance(sys.exc_info()[1], Arrived)

    def magic(self, name: str, line: str, cell: str) -> None:
        caller = sys._getframe(1)
        text, namespace = self._texts[caller.f_code.co_filename], caller.f_globals
        if name in HONOURED:
            HONOURED[name](expanded(line, namespace), cell)
        elif not self.guards.are_up:
            raise UserError(
                f"`{text.code_of(caller.f_lineno)}` needs IPython's kernel. Write that line in plain Python."
            )
        elif name == "run":
            self._run_other(Path(next(word for word in words_of(line) if word[0] != "-")).resolve(), namespace)
        else:
            is_shell = name in ("!", "bash", "sh", "script", "pip", "conda", "uv")
            self.report.note_line(text, caller.f_lineno, "shell" if is_shell else "magic")

    def _is_arriving(self, number: int | None) -> bool:
        if self.arrival.is_awaited and number is not None:
            self.report.note_numbered(number)
        return self.arrival.is_awaited

    def _compile(self, original: Hook, /, *arguments: Any, **options: Any) -> object:
        compiled = original(*arguments, **options)
        if self.guards.are_up:
            self.last_compiled = compiled
        return compiled

    def _import(self, original: Hook, loader: SourceFileLoader, module: ModuleType) -> None:
        # An import on a thread of the user's may outlast the load.
        if self.guards.are_up_for_this_thread and is_user_file(loader.path):
            data = loader.get_data(loader.path)
            if self.entry is None and os.path.samefile(loader.path, self._file):
                return self._run_entry(module, statements_of_file(loader.path, data), None)
            if may_be_script(data):
                return self._run_imported(vars(module), statements_of_file(loader.path, data))
        original(loader, module)
        return self.guards.hook_http_clients()

    def _run_other(self, file: Path, namespace: dict[str, Any]) -> None:
        """As `%run` does."""
        if file.suffix != ".ipynb":
            return self._run_imported(namespace, statements_of_file(str(file), file.read_bytes()))
        cells = [
            "".join(each["source"]) for each in json.loads(file.read_bytes())["cells"] if each["cell_type"] == "code"
        ]
        return self._run_imported(namespace, statements_of_notebook(str(file), cells))

    def _run_imported(self, namespace: dict[str, Any], statements: list[Statement]) -> None:
        statements = [each for each in statements if each.only_when != "main"]
        wanted = {*self._imported_names}
        ImportedModule(self, namespace, statements, self._read(statements)).run(wanted)

    def _run_entry(self, module: ModuleType, statements: list[Statement], cell: int | None) -> None:
        functions = self._read(statements)
        searched = [each for each in statements if cell is None or each.text.cell == cell]
        target = find_target(searched, functions, self._name)
        is_notebook = self._file.lower().endswith(".ipynb")
        plan = EntryPlanner(statements, target, functions, is_served=self._is_served).plan()
        execution = Execution(self, vars(module), functions, plan, target.owner)
        self.entry = Entry(statements, functions, target, plan, execution)
        if target.owner or plan.driver:
            self.arrival.keep_event_loops()
        if target.last is None and is_notebook and (cell or not functions.has_unknown_names):
            raise no_such_graph(self._file, self._name, cell, statements, functions)
        execution.run(statements, lambda node: _is_left_inside(node, target, plan, functions))

    def _read(self, statements: list[Statement]) -> Functions:
        functions = Functions([each.node for each in statements])
        for each in statements:
            self._texts[each.text.name] = each.text
            self.sources.setdefault(each.text.name, []).append(each.node)
        self._imported_names |= functions.taken_from_modules
        return functions


def _is_left_inside(node: ast.stmt, target: Target, plan: Plan, functions: Functions) -> bool:
    if target.owner:
        return node is target.last
    if plan.driver and node in plan.needed and plan.driver[0] in functions.called_by(usage_of(node)):
        return True
    return not plan.arrivals.isdisjoint(statements_in([node]))
