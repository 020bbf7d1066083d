"""What LangGraph's server hands to a function that makes the graph: a config, a runtime, or both."""

import importlib
import inspect
import re
from collections.abc import Iterator
from typing import Any

from langgraph.store.base import BaseStore

from ..protocol import LoadParams

# The annotation may be a text, or the union that `ServerRuntime` stands for.
_RUNTIME_TYPE = re.compile(r"ServerRuntime|_ExecutionRuntime")


class Configurable(dict[str, Any]):
    """Notices whether the graph may depend on the thread, and so has to be made again for another."""

    has_read_thread_id = False

    def __getitem__(self, key: str) -> Any:
        self.has_read_thread_id |= key == "thread_id"
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        self.has_read_thread_id |= key == "thread_id"
        return super().get(key, default)

    def items(self) -> Any:
        self.has_read_thread_id = True
        return super().items()

    def __iter__(self) -> Iterator[str]:
        """Its being there makes `**`, `dict` and `copy` go through `__getitem__`."""
        return super().__iter__()


def configurable_for(params: LoadParams) -> Configurable:
    ids = params.get("ids", {})
    thread = {"thread_id": ids["thread_id"]} if "thread_id" in ids else {}
    return Configurable({**ids, **params.get("configurable", {}), **thread})


def takes_runtime(parameter: inspect.Parameter) -> bool:
    return bool(_RUNTIME_TYPE.search(str(parameter.annotation)))


def runtime_for(params: LoadParams, store: BaseStore) -> object:
    runtime = importlib.import_module("langgraph_sdk.runtime")._ExecutionRuntime
    return runtime(access_context="threads.create_run", store=store, context=dict(params.get("context", {})))
