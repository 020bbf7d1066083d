"""The magics that set something up. All others are left out."""

import importlib
import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...errors import UserError

_VARIABLE = re.compile(r"\$(\w+)|\{(\w+)\}")
_SETTING = re.compile(r"([^=\s]+)[=\s]\s*(.*)")


def variables_in(line: str) -> set[str]:
    return {name for names in _VARIABLE.findall(line) for name in names if name}


def expanded(line: str, namespace: dict[str, Any]) -> str:
    return _VARIABLE.sub(lambda match: str(namespace.get(match[1] or match[2], match[0])), line)


def words_of(line: str) -> list[str]:
    """A backslash is part of a Windows path."""
    return [word.strip("\"'") for word in shlex.split(line, posix=False)]


def _set_variable(line: str, _cell: str) -> None:
    if setting := _SETTING.fullmatch(line):
        os.environ[setting[1]] = setting[2]


def _change_folder(line: str, _cell: str) -> None:
    os.chdir(os.path.expanduser(line.removeprefix("-q ").strip("\"' ") or "~"))


def _read_env_file(line: str, _cell: str) -> None:
    words = words_of(line)
    path = next((word for word in words if not word.startswith("-")), ".env")
    dotenv = importlib.import_module("dotenv")
    dotenv.load_dotenv(dotenv.find_dotenv(path, usecwd=True), override="-o" in words or "--override" in words)


def _write_file(line: str, cell: str) -> None:
    """A file that differs may have been edited since, so it is never written over."""
    words = words_of(line)
    file = Path(words[-1])
    if not file.exists():
        file.write_text(cell if cell.endswith("\n") else f"{cell}\n", encoding="utf-8")
    elif "-a" not in words and not file.read_text(encoding="utf-8").startswith(cell.rstrip()):
        raise UserError(f"{file} differs from the cell that writes it. Run that cell, or delete the file.")


HONOURED: dict[str, Callable[[str, str], None]] = {
    "env": _set_variable,
    "set_env": _set_variable,
    "cd": _change_folder,
    "dotenv": _read_env_file,
    "writefile": _write_file,
}
