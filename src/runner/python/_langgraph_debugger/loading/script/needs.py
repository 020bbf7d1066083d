"""Finds the statements that some names depend on, by reading a scope backwards."""

import ast
from collections.abc import Callable, Container, Iterable

from .functions import Functions
from .usage import Usage, blocks_of, header_of, usage_of

_JUMPS = ast.Break | ast.Continue | ast.Raise


class Needs:
    def __init__(
        self,
        block: list[ast.stmt],
        names: Iterable[str],
        functions: Functions,
        is_wanted: "Callable[[ast.stmt, Usage, Needs], bool]",
        ignored: Container[ast.stmt] = (),
    ) -> None:
        """`is_wanted` is asked of each statement that the names do not account for."""
        self.statements: set[ast.stmt] = set()
        # What must hold at the end: the names, and whatever their functions read when they are called.
        self.at_end = set(names)
        self.names = set(names)
        self._ignored = ignored
        self._functions = functions
        self._is_wanted = is_wanted
        size = -1
        while size != (size := len(self.statements) + len(self.at_end) + len(self.names)):
            self._read_block(block, set(self.at_end))

    def _read_block(self, block: list[ast.stmt], awaited: set[str]) -> set[str]:
        """Gives the names whose values are awaited at its start."""
        for statement in reversed(block):
            if statement in self._ignored:
                continue
            usage = self._functions.of_header(statement)
            blocks = blocks_of(statement)
            if isinstance(statement, ast.For | ast.AsyncFor | ast.While) and statement in self.statements:
                # A later round reads what an earlier one has left.
                awaited |= usage_of(statement).reads & usage_of(statement).binds
            if blocks:
                inner = [self._read_block(each, set(awaited)) for each in blocks]
                always_runs = isinstance(statement, ast.With | ast.AsyncWith)
                awaited = set().union(*inner, () if always_runs else awaited)
            has_needed_part = any(part in self.statements for each in blocks for part in each)
            if self._is_needed(statement, usage, awaited) or has_needed_part:
                self._take(statement, usage)
                awaited = (awaited - header_of(statement).binds if blocks else awaited - usage.binds) | usage.reads
        return awaited

    def _is_needed(self, statement: ast.stmt, usage: Usage, awaited: set[str]) -> bool:
        # An object may have gone into the graph before it is changed.
        is_depended_on = (usage.binds | usage.extends) & awaited or usage.changes & self.names
        return self._is_wanted(statement, usage, self) or bool(is_depended_on)

    def _take(self, statement: ast.stmt, usage: Usage) -> None:
        self.statements.add(statement)
        self.at_end |= usage.reads_later
        self.names |= usage.reads | usage.reads_later
        if isinstance(statement, ast.For | ast.AsyncFor | ast.While):
            self._take_jumps(statement)

    def _take_jumps(self, statement: ast.stmt) -> bool:
        """A loop that is needed keeps its ways out."""
        inner = [self._take_jumps(part) for block in blocks_of(statement) for part in block]
        if is_exit := any(inner) or isinstance(statement, _JUMPS):
            self.statements.add(statement)
        return is_exit
