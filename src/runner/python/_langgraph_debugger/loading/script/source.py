"""A file or a notebook as a row of top-level statements."""

import ast
import importlib.util
import linecache
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...protocol import SourceLocation
from ...user_code import cell_file, location
from .honoured_magics import HONOURED, variables_in
from .magics import magic_in, python_of
from .usage import Usage, statements_in

# What a cell that does not parse was meant to bind or to build.
_MEANT = re.compile(r"^(?:(?:async +)?def +(\w+)|class +(\w+)|(\w+) *(?::[^=\n]*)?=(?!=)|(\w+)\.(?:add|set)_)", re.M)


@dataclass(frozen=True)
class Text:
    """A file, or a cell."""

    name: str
    lines: list[str]
    cell: int | None = None

    def place_of(self, line: int) -> SourceLocation:
        return location(self.name, line)

    def code_of(self, line: int) -> str:
        return "".join(self.lines[line - 1 : line]).strip()


@dataclass(frozen=True, eq=False)
class Statement:
    node: ast.stmt
    text: Text
    # It is under `if __name__ == "__main__":`, or in that statement's `else`.
    only_when: Literal["main", "imported"] | None = None
    # It stands for a cell that does not parse.
    error: SyntaxError | None = None


def statements_of_file(path: str, data: bytes) -> list[Statement]:
    module = ast.parse(data, path)
    return [*_unfolded(module.body, Text(path, importlib.util.decode_source(data).split("\n")))]


def statements_of_notebook(path: str, cells: list[str]) -> list[Statement]:
    statements: list[Statement] = []
    for number, source in enumerate(cells, 1):
        text = Text(cell_file(path, number), re.split(r"\r\n|\r|\n", source), number)
        # Tracebacks and `inspect.getsource`, by which LangGraph finds subgraphs, read it from here.
        linecache.cache[text.name] = (len(source), None, [f"{line}\n" for line in text.lines], text.name)
        try:
            block = python_of(text.lines, text.name).body
            del block[next((at + 1 for at, node in enumerate(block) if isinstance(node, ast.Raise)), len(block)) :]
            _note_set_up(block)
            inner = _unfolded(block, text)
            statements += [Statement(each.node, text) for each in inner if each.only_when != "imported"]
        except SyntaxError as error:
            statements.append(_unparsed(source, text, error))
    return statements


def is_main_test(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and ast.unparse(test) in (
        "__name__ == '__main__'",
        "'__main__' == __name__",
        "__name__ in {'__main__', '__mp_main__'}",
    )


def _unfolded(block: list[ast.stmt], text: Text) -> Iterator[Statement]:
    for node in block:
        if isinstance(node, ast.If) and is_main_test(node.test):
            yield from (Statement(inner, text, "main") for inner in node.body)
            yield from (Statement(inner, text, "imported") for inner in node.orelse)
        else:
            yield Statement(node, text)


def _note_set_up(block: list[ast.stmt]) -> None:
    for node in statements_in(block):
        name, line, _ = magic_in(node) or ["", "", ""]
        if name in HONOURED or name == "run":
            vars(node)["usage"] = Usage(reads=variables_in(line), traits={"sets up"})


def _unparsed(source: str, text: Text, error: SyntaxError) -> Statement:
    node = ast.Pass(lineno=error.lineno or 1, col_offset=0)
    usage = vars(node)["usage"] = Usage()
    for function, cls, variable, builder in _MEANT.findall(source):
        usage.binds |= {function, cls, variable} - {""}
        usage.extends |= {builder} - {""}
    return Statement(node, text, error=error)
