"""Runs a module's statements one by one, by its plan, and keeps track of the names that it could not give a value."""

import __future__

import ast
import inspect
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any, Protocol

from ...errors import summary_of
from ...link.terminal import Unanswered
from ...main_thread import MainThread
from ...protocol import LeftOutReason
from .arrival import Arrival, Arrived
from .functions import Functions
from .gaps import REASONS, Gap, GapReached, gap_at
from .guards import Act, Guards, Leave
from .magics import magic_in
from .plan import Plan
from .report import Report
from .rewriting import Rewriter
from .source import Statement, Text
from .usage import Function, blocks_of, statements_in, usage_of

_ALWAYS: frozenset[Act] = frozenset(["write", "secret"])
_SET_UP: frozenset[Act] = frozenset(["request", "shell", "serve"])
# A module may fill an index or a thread as it builds its graph. In a script these count as calls.
_FILLING: frozenset[Act] = frozenset(["embeddings", "update"])


class Load(Protocol):
    guards: Guards
    report: Report
    arrival: Arrival
    main_thread: MainThread
    allows_calls: bool


class Execution:
    def __init__(
        self,
        load: Load,
        namespace: dict[str, Any],
        functions: Functions,
        plan: Plan,
        owner: tuple[Function, str] | None = None,
    ) -> None:
        self.gaps: dict[str, Gap] = {}
        # Of the statement in which the script was to be left.
        self.last_gap: Gap | None = None
        self.has_run: set[ast.stmt] = set()
        self.rewriter = Rewriter(
            functions, plan, owner, lambda node, reason: load.report.number(self._text, node, reason)
        )
        self._load = load
        self._namespace = namespace
        self._functions = functions
        self._plan = plan
        self._after = {*plan.after}
        self._text = Text("", [])
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._failed_cells: set[int | None] = set()
        self._graphs_cell: int | None = None
        self._has_left_out = False
        # Objects that have gone into something that the graph needs.
        self._taken: set[str] = set()

    def run(self, statements: list[Statement], is_last: Callable[[ast.stmt], bool] = lambda _: False) -> None:
        """`is_last` tells a statement inside which the script is left."""
        self._graphs_cell = next(
            (each.text.cell for each in reversed(statements) if each.node not in self._after), None
        )
        for at, statement in enumerate(statements):
            self._text = statement.text
            # Alone, any text would become the module's docstring.
            if at == 0 or not (isinstance(statement.node, ast.Expr) and isinstance(statement.node.value, ast.Constant)):
                self._load.arrival.is_awaited |= is_last(statement.node)
                self._consider(statement)
                self._load.arrival.is_awaited &= not is_last(statement.node)
        for name in sorted(self._plan.at_end & self.gaps.keys()):
            raise GapReached(name, self.gaps[name])

    def _consider(self, statement: Statement) -> None:
        node, report = statement.node, self._load.report
        is_needed = node in self._plan.needed
        reason = self._plan.skipped.get(node)
        # A kernel would not go on with a cell that has failed.
        if not is_needed and not reason and statement.text.cell in self._failed_cells:
            reason = "unneeded"
        missing = sorted(self._reads_of(node) & self.gaps.keys())
        magic = magic_in(node) if isinstance(node, ast.Assign) else None
        if reason:
            report.note(
                statement.text,
                node,
                reason,
                is_quiet=(self._is_optional(statement) and reason == "unneeded") or statement.only_when == "imported",
            )
            if reason != "unneeded" and node not in self._after and not statement.only_when:
                self._mark(node, self._gap(node, reason), self._functions.of(node).binds - self._functions.imported)
        elif statement.error:
            self._fail(statement, statement.error, usage_of(node).binds)
        elif missing or magic:
            gap = (
                self.gaps[missing[0]] if missing else self._gap(node, "shell" if magic and magic[0] == "!" else "magic")
            )
            report.note(statement.text, node, "dependent" if missing else gap.reason)
            self._mark(node, gap, self._functions.of(node).binds)
        else:
            self._execute(statement)

    def _execute(self, statement: Statement) -> None:
        node, load = statement.node, self._load
        usage = self._functions.of(node)
        earlier = {name: self._namespace.get(name, self) for name in usage.binds}
        failure: BaseException | None = None
        with load.guards.allowing(self._acts_of(node)) as leave:
            try:
                self.run_code(self._compiled(node))
            except Arrived:
                for variable, setting in load.arrival.context.items():
                    variable.set(setting)
            except BaseException as error:
                # The file is also a module, whose graph loads without its `__main__` block.
                if isinstance(error, Unanswered) and not self._is_optional(statement):
                    raise
                failure = error
        unset = {name for name, value in earlier.items() if self._namespace.get(name, self) is value}
        for name in usage.binds - unset if failure else usage.binds:
            self.gaps.pop(name, None)
        self._taken -= usage.binds
        if leave.stopped and (failure or REASONS[leave.stopped.act] == "call"):
            self._stop(statement, leave, unset if failure else usage.binds)
        elif failure:
            self._fail(statement, failure, unset)
        else:
            self.has_run.add(node)
        if node in self._plan.needed:
            self._taken |= usage.reads
            if "call" in leave.used or (leave.used & _FILLING and self._plan.is_script):
                load.report.made_calls.append(statement.text.place_of(node.lineno))

    def run_code(self, code: CodeType) -> None:
        result = eval(code, self._namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            self._load.main_thread.complete(result)

    def _compiled(self, node: ast.stmt) -> CodeType:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            for alias in node.names:
                self._flags |= getattr(getattr(__future__, alias.name, None), "compiler_flag", 0)
        module = ast.Module([self.rewriter.statement(node, self._plan)], [])
        code: CodeType = compile(module, self._text.name, "exec", self._flags, dont_inherit=True)
        return code

    def _acts_of(self, node: ast.stmt) -> frozenset[Act]:
        plan = self._plan
        is_import = all(
            isinstance(each, ast.Import | ast.ImportFrom) or blocks_of(each) for each in statements_in([node])
        )
        acts = {*_ALWAYS}
        if node in plan.needed or is_import or not plan.is_script:
            acts |= _SET_UP
        if not plan.is_script:
            acts |= {*_FILLING, "overwrite"}
        if node in plan.needed:
            # A statement that also calls something asks for that call's input.
            if "call" not in self._functions.of(node).traits or self._load.arrival.is_awaited:
                acts |= {"terminal", "overwrite"}
            if self._load.allows_calls and node is not plan.finale:
                acts |= {*_FILLING, "call", "overwrite"}
        elif node in self._after:
            acts.discard("serve")
        return frozenset(acts)

    def _reads_of(self, node: ast.stmt) -> set[str]:
        """The parts of it that are skipped anyway do not count, and a function may not come to the name."""
        if node in self._plan.skipped:
            return set()
        if not blocks_of(node):
            return usage_of(node).reads
        inner = {name for block in blocks_of(node) for part in block for name in self._reads_of(part)}
        return (inner | self._functions.of_header(node).reads) & usage_of(node).reads

    def _stop(self, statement: Statement, leave: Leave, names: set[str]) -> None:
        assert leave.stopped
        reason = REASONS[leave.stopped.act]
        gap = gap_at(leave.stopped) or self._gap(statement.node, reason)
        place, text = gap.place, statement.text
        is_inside = place == text.place_of(int(place["line"])) and statement.node.lineno <= place["line"]
        self._load.report.note_line(text, int(place["line"]) if is_inside else statement.node.lineno, reason)
        self._mark(statement.node, gap, names)

    def _fail(self, statement: Statement, error: BaseException, names: set[str]) -> None:
        node = statement.node
        is_needed = node in self._plan.needed
        # What was left out may be the cause.
        is_beside_graph = self._plan.is_script and not is_needed and (node in self._after or self._has_left_out)
        if statement.text.cell is None and not (is_beside_graph or self._is_optional(statement)):
            raise error
        # The kernel may have a package that this interpreter lacks, as it has IPython.
        if not isinstance(node, ast.Import | ast.ImportFrom):
            self._failed_cells.add(statement.text.cell)
        cause = error.gap if isinstance(error, GapReached) else self._gap(node, "failed", error)
        if isinstance(error, ModuleNotFoundError) and error.name == "IPython":
            self._load.report.note(statement.text, node, "look")
        else:
            self._load.report.note(statement.text, node, cause.reason, summary_of(cause.error) if cause.error else None)
        if isinstance(error, NameError) and error.name in self.gaps:
            cause = self.gaps[error.name]
        # A cell that is there to show a refusal, or whose work is done since the last load, has changed nothing.
        is_refusal = isinstance(error, ValueError) and usage_of(node).extends
        if not ("already" in summary_of(error) or (is_refusal and statement.text.cell != self._graphs_cell)) or names:
            self._mark(node, cause, names)

    def _is_optional(self, statement: Statement) -> bool:
        return statement.only_when == "main" and not self._plan.is_script

    def _gap(self, node: ast.stmt, reason: LeftOutReason, error: BaseException | None = None) -> Gap:
        return Gap(self._text.place_of(node.lineno), self._text.code_of(node.lineno), reason, error)

    def _mark(self, node: ast.stmt, gap: Gap, names: set[str]) -> None:
        usage = self._functions.of(node)
        if self._load.arrival.is_awaited:
            self.last_gap = self.last_gap or gap
        self._has_left_out = True
        is_needed = node in self._plan.needed
        for name in sorted(usage.changes & self._taken if is_needed else ()):
            raise GapReached(name, gap)
        files = self._plan.files.get(node, set())
        if (
            files
            and gap.reason == "call"
            and not any(Path(name).is_file() and Path(name).stat().st_size for name in files)
        ):
            raise GapReached(min(files), gap)
        changed = (
            usage.changes | usage.extends if is_needed else usage_of(node).changes - self._plan.at_end - self._taken
        )
        self.gaps.update({name: gap if gap.name else replace(gap, name=name) for name in names | changed})
