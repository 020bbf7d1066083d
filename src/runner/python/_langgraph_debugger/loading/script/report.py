"""What a load has left out, and the calls that it has made."""

import ast

from ...protocol import LeftOut, LeftOutReason, SourceLocation, left_out
from .source import Text
from .usage import Function


class Report:
    def __init__(self) -> None:
        self.made_calls: list[SourceLocation] = []
        self._left_out: dict[tuple[str, int], LeftOut] = {}
        self._numbered: list[tuple[Text, ast.stmt, LeftOutReason]] = []

    @property
    def left_out(self) -> list[LeftOut]:
        paths = [*dict.fromkeys(each["source"]["path"] for each in self._left_out.values())]

        def order(each: LeftOut) -> tuple[float, ...]:
            return paths.index(each["source"]["path"]), each["source"].get("cell", 0), each["source"]["line"]

        return sorted(self._left_out.values(), key=order)

    def note(
        self, text: Text, node: ast.stmt, reason: LeftOutReason, error: str | None = None, *, is_quiet: bool = False
    ) -> None:
        """The rest of a `__main__` block is quiet, as nobody expects an import to run it."""
        is_definition = reason == "unneeded" and isinstance(node, Function | ast.ClassDef | ast.Import | ast.ImportFrom)
        while isinstance(node, ast.Try):
            node = node.body[-1]
        if not is_quiet and not is_definition:
            self.note_line(text, node.lineno, reason, error)

    def note_line(self, text: Text, line: int, reason: LeftOutReason, error: str | None = None) -> None:
        entry = left_out(source=text.place_of(line), code=text.code_of(line), reason=reason, error=error)
        self._left_out.setdefault((text.name, line), entry)

    def withdraw(self, text: Text, node: ast.stmt) -> None:
        """It is to run after all."""
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1):
            self._left_out.pop((text.name, line), None)

    def number(self, text: Text, node: ast.stmt, reason: LeftOutReason) -> int:
        """For a statement that is noted only if the code comes to it."""
        self._numbered.append((text, node, reason))
        return len(self._numbered) - 1

    def note_numbered(self, number: int) -> None:
        self.note(*self._numbered[number])
