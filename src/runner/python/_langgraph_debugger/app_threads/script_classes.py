"""An application that runs as a script stores its classes under `__main__`, where the debugger imports it by name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..user_code import is_runner_file, is_user_module

_MAIN = "__main__"
# The modules that the thread which was read last knows as `__main__`.
_scripts: set[str] = set()


def begin_thread() -> None:
    _scripts.clear()
    main = vars(sys.modules[_MAIN])
    # Inside an application, that module is the real script.
    if is_runner_file(main.get("__file__") or ""):
        main["__getattr__"] = _attribute_of_main


def script_class(name: str) -> type | None:
    for module in [*sys.modules.values()]:
        found = vars(module).get(name) if is_user_module(module) else None
        if isinstance(found, type) and found.__module__ in (module.__name__, _MAIN):
            _scripts.add(found.__module__)
            return found
    return None


@contextmanager
def named_as_in_thread() -> Iterator[None]:
    """Under its module's name, a class would make the application run its script again, and get a second class."""
    modules = {
        value: name
        for name in _scripts
        for value in vars(sys.modules[name]).values()
        if isinstance(value, type) and value.__module__ == name
    }
    try:
        for cls in modules:
            cls.__module__ = _MAIN
        yield
    finally:
        for cls, name in modules.items():
            cls.__module__ = name


def _attribute_of_main(name: str) -> type:
    if found := script_class(name):
        return found
    raise AttributeError(name)
