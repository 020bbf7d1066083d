"""Fails if a module under the given folder imports itself through others, also in a function or only for types."""

import ast
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path


def imported_names(file: Path, package: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def imports_by_module(root: Path) -> dict[str, set[str]]:
    files = {".".join(file.relative_to(root).with_suffix("").parts): file for file in sorted(root.rglob("*.py"))}
    modules = {name.removesuffix(".__init__") for name in files}
    return {
        name.removesuffix(".__init__"): {
            # `from a import b` names a module, or a member of one.
            imported if imported in modules else imported.rpartition(".")[0]
            for imported in imported_names(file, name.rpartition(".")[0])
        }
        for name, file in files.items()
    }


try:
    TopologicalSorter(imports_by_module(Path(sys.argv[1]))).prepare()
except CycleError as error:
    sys.exit(f"An import circle: {' -> '.join(reversed(error.args[1]))}")
