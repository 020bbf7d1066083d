"""Runs one of the user's modules that the graph's file imports."""

import ast
from typing import Any

from .execution import Execution, Load
from .file_plans import plan_import
from .functions import Functions
from .gaps import Gap, GapReached
from .plan import Plan
from .refusals import refusal_for
from .source import Statement


class ImportedModule:
    """The files that have been read so far do not tell all the names that it will be asked for."""

    def __init__(
        self, load: Load, namespace: dict[str, Any], statements: list[Statement], functions: Functions
    ) -> None:
        self._load = load
        self._namespace = namespace
        self._statements = statements
        self._functions = functions
        self._gaps: dict[str, Gap] = {}
        # The values that those names had before. No importer may take one for the real one.
        self._stale: dict[str, object] = {}
        self._has_run: set[ast.stmt] = set()

    def run(self, wanted: set[str]) -> None:
        self._run(self._statements, plan_import(self._statements, wanted, self._functions))
        self._stale = {name: self._namespace.pop(name) for name in self._gaps.keys() & self._namespace.keys()}
        if self._gaps:
            self._namespace.setdefault("__getattr__", self._make_up_for)

    def _run(self, statements: list[Statement], plan: Plan) -> None:
        execution = Execution(self._load, self._namespace, self._functions, plan)
        execution.run(statements)
        self._gaps |= execution.gaps
        self._has_run |= execution.has_run

    def _make_up_for(self, name: str) -> object:
        if gap := self._gaps.get(name):
            if not self._load.guards.are_up_for_this_thread:
                raise refusal_for(GapReached(name, gap), self._statements[0].text.name, self._load.report.left_out)
            plan = plan_import(self._statements, {name}, self._functions)
            waiting = [each for each in self._statements if each.node in plan.needed - self._has_run]
            for read in self._stale.keys() & {name}.union(*(self._functions.of(each.node).reads for each in waiting)):
                self._namespace[read] = self._stale.pop(read)
            for each in waiting:
                self._load.report.withdraw(each.text, each.node)
            self._run(waiting, plan)
        if name not in self._namespace:
            raise AttributeError(f"module {self._namespace['__name__']!r} has no attribute {name!r}")
        return self._namespace[name]
