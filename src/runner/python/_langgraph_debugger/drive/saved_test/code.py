"""Lays out Python source, in which the user's text can be nothing but text."""

import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_WIDTH = 100


@dataclass
class Brackets:
    """They take one line if that fits, and a line for each item if not."""

    open: str
    items: Sequence["Code"]
    close: str


Code = str | Brackets


def quoted(text: str) -> str:
    """`repr` escapes all that is not printable."""
    written = repr(text)
    return written if '"' in text else f'"{written[1:-1]}"'


def is_name(text: str) -> bool:
    """Only ASCII, as Python changes some other letters when it reads a name."""
    return text.isascii() and text.isidentifier() and not keyword.iskeyword(text)


def around(before: str, code: Code, after: str = "") -> Code:
    if isinstance(code, str):
        return before + code + after
    return Brackets(before + code.open, code.items, code.close + after)


def listed(items: Sequence[Code]) -> Code:
    return Brackets("[", items, "]")


def call(function: str, *arguments: Code, keywords: Mapping[str, Code] | None = None) -> Code:
    named = [
        around(f"{name}=", value) if is_name(name) else around(f"**{{{quoted(name)}: ", value, "}")
        for name, value in (keywords or {}).items()
    ]
    return Brackets(f"{function}(", [*arguments, *named], ")")


def laid_out(code: Code, indent: str = "") -> str:
    line = code if isinstance(code, str) else _one_line(code, _WIDTH - len(indent) - 1)
    if line is not None:
        return indent + line
    assert isinstance(code, Brackets)
    if not code.items:
        return indent + code.open + code.close
    items = "".join(f"{laid_out(item, indent + '    ')},\n" for item in code.items)
    return f"{indent}{code.open}\n{items}{indent}{code.close}"


def _one_line(code: Code, room: int) -> str | None:
    if isinstance(code, str):
        return code if len(code) <= room else None
    parts = []
    room -= len(code.open) + len(code.close)
    for item in code.items:
        if (part := _one_line(item, room)) is None:
            return None
        parts.append(part)
        room -= len(part) + 2
    return code.open + ", ".join(parts) + code.close if room >= -2 else None
