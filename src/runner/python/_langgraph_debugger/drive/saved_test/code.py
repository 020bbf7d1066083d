"""Pieces of Python source, in which the user's text can be nothing but text."""

import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass
class Brackets:
    """The host gives them one line if that fits, and a line for each item if not."""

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


def one_line(code: Code) -> str:
    return code if isinstance(code, str) else code.open + ", ".join(map(one_line, code.items)) + code.close
