"""Runs as each Python of a recorded command starts, whatever its version, and waits for LangGraph to be imported.

So it has no newer syntax than Python 2's, and imports nothing that is not loaded already.
"""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_PACKAGE = "_langgraph_debugger"


class _LangGraphFinder:
    """Finds nothing by itself. It sees the end of the outermost import of a part of LangGraph."""

    def __init__(self):
        # type: () -> None
        self.importing = set()  # type: set[int]

    def find_spec(self, name, path=None, target=None):
        # type: (str, Any, Any) -> Any
        if not name.startswith("langgraph.") or _PACKAGE in sys.modules or _thread_id() in self.importing:
            return None
        self.importing.add(_thread_id())
        try:
            finders = [finder for finder in sys.meta_path if hasattr(finder, "find_spec")]
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)  # type: Any
        finally:
            self.importing.discard(_thread_id())
        if hasattr(getattr(spec, "loader", None), "exec_module"):
            spec.loader = _Loader(spec.loader, self.importing)
        return spec


class _Loader:
    def __init__(self, loader, importing):
        # type: (Any, set[int]) -> None
        self._loader = loader
        self._importing = importing

    def __getattr__(self, name):
        # type: (str) -> Any
        return getattr(self._loader, name)

    def exec_module(self, module):
        # type: (Any) -> None
        module.__spec__.loader = module.__loader__ = self._loader
        self._importing.add(_thread_id())
        try:
            self._loader.exec_module(module)
        finally:
            self._importing.discard(_thread_id())
        # The runner's own imports would meet a module that another thread has half loaded.
        if "langgraph.pregel" in sys.modules and _PACKAGE not in sys.modules and not self._importing:
            _start_runner()


def _thread_id():
    # type: () -> int
    import _thread

    return _thread.get_ident()


def _start_runner():
    # type: () -> None
    try:
        from importlib import import_module, util

        folder = os.path.join(os.path.dirname(_FOLDER), _PACKAGE)
        spec = util.spec_from_file_location(_PACKAGE, os.path.join(folder, "__init__.py"))  # type: Any
        sys.modules[_PACKAGE] = util.module_from_spec(spec)
        import_module(_PACKAGE + ".application.entry").start()
    except Exception:
        # The host cannot be told, and the application must not be.
        return


def _give_way():
    # type: () -> None
    """Python runs only the first module of this name, and the system or the project may have one."""
    sys.path[:] = [entry for entry in sys.path if os.path.normcase(os.path.abspath(entry)) != os.path.normcase(_FOLDER)]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


# Python 2 has none, and no LangGraph.
if hasattr(sys, "implementation"):
    sys.meta_path.insert(0, _LangGraphFinder())
_give_way()
