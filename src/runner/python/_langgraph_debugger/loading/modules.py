"""Imports the user's file as their own program would: as part of its package, with its project on the path."""

import ast
import importlib
import importlib.util
import inspect
import os
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType

from ..user_code import NOTEBOOK_MARK, is_installed


def notebook_module(file: Path, dependencies: Sequence[Path]) -> ModuleType:
    """As a kernel has it: it is `__main__`, and works in the notebook's folder."""
    sys.path[:0] = dict.fromkeys(map(str, [file.parent, *_roots(dependencies)]))
    sys.argv[:] = [str(file)]
    os.chdir(file.parent)
    # A window would hold up the load.
    os.environ.setdefault("MPLBACKEND", "agg")
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update({NOTEBOOK_MARK: True, "display": print, "get_ipython": lambda: None})
    return module


def import_file(file: Path, dependencies: Sequence[Path]) -> ModuleType:
    roots = _roots(dependencies)
    top = _site_of(file)
    if top:
        sys.path[:0] = dict.fromkeys(map(str, roots))
    else:
        top = _import_root(file, roots)
        sys.path[:0] = dict.fromkeys(map(str, [top, *roots]))
        # A file in a package may still be run as a script, and import its neighbours by their bare names.
        sys.path.append(str(file.parent))
    sys.argv[:] = [str(file)]

    parts = file.relative_to(top).with_suffix("").parts
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    if _is_importable(parts, top):
        return importlib.import_module(".".join(parts))
    return _import_under_free_name(file)


def _roots(dependencies: Sequence[Path]) -> list[Path]:
    return [root for project in [*dependencies, Path.cwd()] for root in (project / "src", project) if root.is_dir()]


def _site_of(file: Path) -> Path | None:
    """For a file of an installed package, the folder that Python finds it through."""
    sites = [Path(entry) for entry in sys.path if is_installed(str(file)) and entry and file.is_relative_to(entry)]
    return max(sites, key=lambda site: len(site.parts), default=None)


def _import_root(file: Path, roots: Sequence[Path]) -> Path:
    """The folder above the file's outermost package."""
    top = file.parent
    while (top / "__init__.py").is_file() and top != top.parent:
        top = top.parent
    imports = [node for node in ast.walk(ast.parse(file.read_bytes(), str(file))) if isinstance(node, ast.ImportFrom)]
    levels = min(max((node.level for node in imports), default=0), len(file.parents) - 1)
    reached = file.parents[levels]
    if reached.is_relative_to(top):
        return top
    # A package needs no __init__.py. Then its relative imports and the project's folders tell where it starts.
    return max(
        (root for root in roots if reached.is_relative_to(root)), key=lambda root: len(root.parts), default=reached
    )


def _is_importable(parts: Sequence[str], top: Path) -> bool:
    """Not if a name has a dot, or is taken, as that of a file named `email.py` is."""
    if any("." in part for part in parts) or parts[0] in sys.modules:
        return False
    spec = importlib.util.find_spec(parts[0])
    places = [*(spec.submodule_search_locations or [spec.origin or ""])] if spec else []
    return any(Path(place).is_relative_to(top) for place in places)


def _import_under_free_name(file: Path) -> ModuleType:
    name = f"{file.stem.replace('.', '_')}_module"
    loader = SourceFileLoader(name, str(file))
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def module_at(file: Path) -> object:
    """Another file that langgraph.json names. The graph may have imported it already."""
    file = file.resolve()
    for module in [*sys.modules.values()]:
        path = inspect.getattr_static(module, "__file__", None)
        if isinstance(path, str) and path.endswith(file.name) and Path(path).resolve() == file:
            return module
    spec = importlib.util.spec_from_file_location(f"{file.stem}_listed", file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
