"""Tells an import that is misspelt from a package that is not installed."""

import difflib
import os
import pkgutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ..user_code import is_installed

# Two letters that are swapped in a name of five are still alike.
_LIKENESS = 0.78


@dataclass(frozen=True)
class MissingModule:
    """`own`: the project lacks it. `part`: an installed package does. `package`: it can be installed."""

    kind: Literal["own", "part", "package"]
    meant: str | None = None


def diagnose(module: str, importer: str | None) -> MissingModule:
    parent_name, dot, name = module.rpartition(".")
    parent = sys.modules.get(parent_name)
    if parent is None:
        own_name = os.path.splitext(os.path.basename(importer or ""))[0]
        meant = _nearest(name, _names_in(_own_folders()) - {own_name})
        return MissingModule("own", meant) if meant else MissingModule("package")
    file = getattr(parent, "__file__", None)
    folders = list(getattr(parent, "__path__", []))
    near = _nearest(name, _names_in(folders))
    meant = near and f"{parent_name}{dot}{near}"
    if any(not is_installed(place) for place in folders or ([file] if file else [])):
        return MissingModule("own", meant)
    # The parts of a namespace package, such as langgraph.checkpoint.sqlite, are installed one by one.
    return MissingModule("part", meant) if file or meant else MissingModule("package")


def _own_folders() -> list[str]:
    return [folder for folder in map(os.path.abspath, sys.path) if not is_installed(os.path.join(folder, ""))]


def _names_in(folders: Iterable[str]) -> set[str]:
    """With the folders that have no `__init__.py`."""
    present = [folder for folder in folders if os.path.isdir(folder)]
    plain = {entry.name for folder in present for entry in os.scandir(folder) if entry.is_dir()}
    return plain | {module.name for module in pkgutil.iter_modules(present)}


def _nearest(name: str, names: set[str]) -> str | None:
    # `tavily_tools` or `openai_client` wraps the package that is missing, and is no spelling of it.
    alike = [other for other in names if other != name and abs(len(other) - len(name)) <= 2]
    return next(iter(difflib.get_close_matches(name, alike, n=1, cutoff=_LIKENESS)), None)
