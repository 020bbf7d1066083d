"""Gathers what a saved test imports, and writes those lines."""

import os
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from ...user_code import is_user_module
from .code import Brackets, Code, is_name, quoted


class Imports:
    def __init__(self, graph_module: ModuleType, test_file: Path) -> None:
        self._graph_module = graph_module
        self._folder = test_file.resolve().parent
        self._names: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._taken = {"nodes", "config", "context", "store", "run", "state", "sent", "update", "loop", "stack"}
        self._taken |= {"project", "isolated", "difference", "changed", "expected", "pytest", "re", "os", "sys"}
        self._is_graph_importable = _is_named_by_its_file(graph_module)

    def use(self, module: str, name: str, alias: str | None = None) -> str:
        if module == self._graph_module.__name__ and not self._is_graph_importable:
            return f"graph_module.{name}"
        if module != "builtins" and name not in self._names[module]:
            alias = alias or name
            while alias in self._taken:
                alias += "_"
            self._taken.add(alias)
            self._names[module][name] = alias
        return name if module == "builtins" else self._names[module][name]

    def use_class(self, cls: type) -> str | None:
        """`None` for a class that has no name to be imported by."""
        outer, dot, inner = cls.__qualname__.partition(".")
        parts = cls.__module__.split(".")
        if "<" in inner or not (all(map(is_name, parts)) or cls.__module__ == self._graph_module.__name__):
            return None
        # A library's class has its public name in a package above its own module.
        homes = (".".join(parts[:depth]) for depth in range(1, len(parts) + 1))
        found = getattr(sys.modules.get(cls.__module__), outer, None)
        home = next((name for name in homes if found and vars(sys.modules.get(name, sys)).get(outer) is found), None)
        return home and self.use(home, outer) + dot + inner

    def of_project(self) -> tuple[list[str], list[str]]:
        """The statements that import the user's own code, and the names that they bind."""
        names = [alias for module in self._own() for alias in self._names[module].values()]
        lines = [*map(self._line, self._own())]
        return (lines, names) if self._is_graph_importable else ([*self._loader(), *lines], ["graph_module", *names])

    def places(self) -> list[Code]:
        """Where the user's own code is found, and under which names."""
        modules = {name: module for name, module in [*sys.modules.items()] if is_user_module(module)}
        roots = sorted(
            {*map(_root_of, modules.values())}, key=lambda root: (root != _root_of(self._graph_module), root)
        )
        names = {name.partition(".")[0] for name in [*modules, self._graph_module.__name__]} - {"__main__"}
        return [
            f"HERE = {self.use('pathlib', 'Path')}(__file__).resolve().parent",
            Brackets("FOLDERS = [", [*map(self._place, roots)], "]"),
            Brackets("MODULES = [", [*map(quoted, sorted(names))], "]"),
        ]

    def of_libraries(self) -> list[str]:
        packages = [name for name in sorted(self._names) if name not in self._own()]
        standard = [name for name in packages if name.partition(".")[0] in sys.stdlib_module_names]
        groups = [
            ["import os", "import re", "import sys", *map(self._line, standard)],
            ["import pytest", *(self._line(name) for name in packages if name not in standard)],
        ]
        return ["\n".join(group) for group in groups]

    def _own(self) -> list[str]:
        graph = self._graph_module.__name__
        return [name for name in sorted(self._names) if name == graph or is_user_module(sys.modules.get(name))]

    def _line(self, module: str) -> str:
        names = [name if name == alias else f"{name} as {alias}" for name, alias in sorted(self._names[module].items())]
        return f"from {module} import {', '.join(names)}"

    def _place(self, path: Path) -> str:
        # On Windows there is no way from one drive to another.
        with suppress(ValueError):
            path = Path(os.path.relpath(path, self._folder))
        return f"HERE / {quoted(path.as_posix())}" if path.parts else "HERE"

    def _loader(self) -> list[str]:
        name, file = quoted(self._graph_module.__name__), Path(str(self._graph_module.__file__)).resolve()
        return [
            f"spec = {self.use('importlib.util', 'spec_from_file_location')}({name}, {self._place(file)})",
            f"graph_module = sys.modules[spec.name] = {self.use('importlib.util', 'module_from_spec')}(spec)",
            "spec.loader.exec_module(graph_module)",
        ]


def _path_of(module: ModuleType) -> Path:
    file = Path(str(module.__file__)).resolve()
    return file.parent if file.stem == "__init__" else file.with_suffix("")


def _is_named_by_its_file(module: ModuleType) -> bool:
    parts = module.__name__.split(".")
    return all(map(is_name, parts)) and parts[-1] == _path_of(module).name


def _root_of(module: ModuleType) -> Path:
    """The folder on `sys.path` that the module was found through."""
    parents = _path_of(module).parents
    return parents[min(module.__name__.count("."), len(parents) - 1)]
