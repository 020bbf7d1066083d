"""Tells whether the graph depends on a file that a statement writes or deletes."""

import ast
from collections.abc import Iterable

from .functions import Functions
from .needs import Needs
from .usage import Function, usage_of


class FileUse:
    def __init__(self, block: list[ast.stmt], functions: Functions) -> None:
        self._functions = functions
        assignments = [usage_of(each) for each in block if isinstance(each, ast.Assign | ast.AnnAssign)]
        self._paths = {f"${name}": usage.paths for usage in assignments for name in usage.binds}

    def is_needed(self, statement: ast.stmt, needs: Needs, *, by_variable: bool) -> bool:
        usage = self._functions.of(statement)
        if not usage.writes | usage.deletes or "picture" in usage.traits or isinstance(statement, ast.If | ast.Try):
            return False
        others = needs.statements - {statement}
        written = usage.writes if by_variable else {word for word in usage.writes if word not in self._paths}
        # A file is cleared for set-up that fills it again, not for a run that is left out.
        set_up = [each for each in others if usage_of(each).calls and not isinstance(each, Function | ast.ClassDef)]
        is_trial = "call" in usage.traits and not usage_of(statement).writes
        return not is_trial and (self._is_used(written, others) or self._is_used(usage.deletes, set_up))

    def names_of(self, statement: ast.stmt) -> set[str]:
        """Of the files that it writes itself."""
        return {word for word in self._spelt_out(usage_of(statement).writes) if "." in word}

    def _is_used(self, words: set[str], statements: Iterable[ast.stmt]) -> bool:
        words = self._spelt_out(words)
        for usage in map(self._functions.of_header, statements if words else ()):
            variables = {f"${name}" for name in usage.reads | usage.reads_later} & self._paths.keys()
            if words & (usage.paths | variables):
                return True
        return False

    def _spelt_out(self, words: set[str]) -> set[str]:
        return words.union(*(self._paths.get(word, ()) for word in words))
