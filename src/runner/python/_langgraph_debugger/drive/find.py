"""Finds the chat models and the compiled graphs that the process has, for a call whose own client is gone."""

import gc
import json
import weakref
from contextlib import suppress
from typing import Any

from langchain_core.language_models import BaseChatModel
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import Graph
from ..instrument.kept_clients import keep_client
from ..instrument.model_settings import parameters_of, setup_of
from ..protocol import FindClientsParams, FindClientsResult, FindGraphsParams, FindGraphsResult

_owners: list[weakref.ref[Graph]] = []


def find_clients(params: FindClientsParams) -> FindClientsResult:
    options, distinct = params["options"], {}
    for model in _instances_of(BaseChatModel):
        # Its validation had failed, or it takes no such options.
        with suppress(Exception):
            described = (setup_of(model), parameters_of(model, options))
            distinct[json.dumps(described)] = (model, *described)
    how = {"streams": params.get("streams", False), "is_awaited": params.get("isAwaited", False)}
    return {
        "clients": [
            {"key": keep_client(model, options, **how)["key"], "setup": setup, "parameters": parameters}
            for model, setup, parameters in distinct.values()
        ]
    }


def find_graphs(root: Graph, params: FindGraphsParams) -> FindGraphsResult:
    having = [graph for graph in _instances_of(Pregel) if params["node"] in getattr(graph, "nodes", ())]
    # `with_config` makes copies.
    distinct = {id(getattr(graph, "builder", graph)): graph for graph in having}
    distinct.pop(id(getattr(root, "builder", root)), None)
    first = len(_owners)
    _owners.extend(map(weakref.ref, distinct.values()))
    return {"graphs": [{"owner": at, "nodes": [*graph.nodes]} for at, graph in enumerate(distinct.values(), first)]}


def found_graph(owner: int) -> Graph | None:
    return _owners[owner]()


def _instances_of(cls: type) -> list[Any]:
    # The collector does not list what was frozen at the load.
    was_frozen = gc.get_freeze_count() > 0
    gc.unfreeze()
    gc.collect()
    # `isinstance` would wake every lazy proxy.
    found = [each for each in gc.get_objects() if type.__subclasscheck__(cls, type(each))]
    if was_frozen:
        gc.freeze()
    return found
