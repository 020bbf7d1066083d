"""IPython's additions to Python. Each becomes a call on its own line, so that no line moves."""

import ast
import re
import textwrap

# The name under which the rewritten code reaches the loader.
LOADER = "__langgraph_debugger__"

_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
# The rest of such a cell is Python, which it runs once.
_AROUND_PYTHON = ("capture", "time", "prun")
_LINE = re.compile(r"(\s*)((?:[\w.]+(?:\s*,\s*[\w.]+)*\s*=\s*)?)([%!])(.*)")
_HELP = re.compile(r"(\s*)(\?.*|[\w.*]+\?\??\s*)")
# IPython takes these without their `%`.
_BARE_MAGIC = re.compile(r"(\s*)((?:pip3?|conda|mamba|uv|ls|cd|env|cat|mkdir|load_ext|matplotlib)\s+[^=\s].*)")
_TIMED = re.compile(r"time\s+(.*)")


def python_of(lines: list[str], name: str) -> ast.Module:
    """Only a line that the parser stops at is taken for a magic, so `%` and `!` in a text or a bracket stay."""
    lines = _without_cell_magics(lines)
    # A cell may be indented as a whole, as when it was pasted.
    if next((line for line in lines if line.strip() and not line.lstrip().startswith("#")), "")[:1].isspace():
        lines = textwrap.dedent("\n".join(lines)).split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            if not _rewrite(lines, (error.lineno or 1) - 1):
                raise


def magic_in(node: ast.stmt) -> list[str] | None:
    """Its name, the rest of its line and the rest of its cell. A shell command has the name `!`."""
    call = getattr(node, "value", None)
    if not isinstance(call, ast.Call) or getattr(call.func, "attr", None) != "magic":
        return None
    is_ours = getattr(getattr(call.func, "value", None), "id", None) == LOADER
    return [ast.literal_eval(each) for each in call.args] if is_ours else None


def _without_cell_magics(lines: list[str]) -> list[str]:
    lines = [*lines]
    for at, line in enumerate(lines):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (magic := _CELL_MAGIC.fullmatch(line)):
            break
        if magic[1] not in _AROUND_PYTHON:
            return [*lines[:at], _call(magic[1], magic[2], "\n".join(lines[at + 1 :]))]
        lines[at] = ""
    return lines


def _rewrite(lines: list[str], at: int) -> bool:
    line = "".join(lines[at : at + 1])
    if LOADER in line:
        return False
    if match := _LINE.fullmatch(line):
        indent, target, sign, command = match.groups()
        following = at + 1
        while command.rstrip().endswith("\\") and following < len(lines):
            command, lines[following] = command.rstrip()[:-1] + lines[following], ""
            following += 1
        timed = _TIMED.fullmatch(command) if sign == "%" else None
        lines[at] = (
            indent + target + (timed[1] if timed else _line_call(command) if sign == "%" else _call("!", command))
        )
    elif match := _HELP.fullmatch(line):
        lines[at] = match[1] + _call("pinfo", match[2])
    elif match := _BARE_MAGIC.fullmatch(line):
        lines[at] = match[1] + _line_call(match[2])
    return match is not None


def _line_call(command: str) -> str:
    name, _, rest = command.strip().partition(" ")
    return _call(name, rest)


def _call(name: str, line: str, cell: str = "") -> str:
    return f"{LOADER}.magic({name!r}, {line.strip()!r}, {cell!r})"
