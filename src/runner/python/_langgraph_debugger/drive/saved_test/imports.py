"""Gathers what a saved test imports, and writes those lines."""

import os
import sys
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from ...user_code import is_user_module
from .code import Brackets, is_name, laid_out, quoted


class Imports:
    def __init__(self, graph_module: ModuleType, test_file: Path) -> None:
        self._graph_module = graph_module
        self._folder = test_file.resolve().parent
        self._names: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._taken = {"nodes", "config", "context", "store", "run", "state", "sent", "update", "loop", "stack"}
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

    def lines(self, env: dict[str, str]) -> list[str]:
        path = self.use("pathlib", "Path")
        roots = {_root_of(module) for module in [*sys.modules.values()] if is_user_module(module)}
        folders = sorted(roots, key=lambda root: (root != _root_of(self._graph_module), root))
        set_up = [
            *(["# The graph's modules may need these when they are imported."] if env else []),
            *(f"os.environ.setdefault({quoted(name)}, {quoted(value)})" for name, value in env.items()),
            f"HERE = {path}(__file__).resolve().parent",
            laid_out(Brackets("sys.path[:0] = [", [f"str({self._place(root)})" for root in folders], "]")),
        ]
        loader = [] if self._is_graph_importable else self._loader()
        own = [name for name in sorted(self._names) if is_user_module(sys.modules.get(name))]
        own += [name for name in [self._graph_module.__name__] if name in self._names and name not in own]
        packages = [name for name in sorted(self._names) if name not in own]
        standard = [name for name in packages if name.partition(".")[0] in sys.stdlib_module_names]
        groups = [
            [*(["import os"] if env else []), "import sys", *map(self._line, standard)],
            [self._line(name) for name in packages if name not in standard],
            set_up,
            [*loader, *(f"{self._line(name)}  # noqa: E402" for name in own)],
        ]
        return ["\n".join(group) for group in groups]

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
