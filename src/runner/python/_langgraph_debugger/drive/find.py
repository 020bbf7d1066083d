"""Finds the chat models and the compiled graphs that the process has, for a call whose own client is gone."""

import json
import weakref
from contextlib import suppress

from langchain_core.language_models import BaseChatModel
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import Graph
from ..instrument.internals.instances import instances_of
from ..instrument.kept_clients import keep_client
from ..instrument.model_settings import parameters_of, setup_of
from ..protocol import FindClientsParams, FindClientsResult, FindGraphsParams, FindGraphsResult

_owners: list[weakref.ref[Graph]] = []


def find_clients(params: FindClientsParams) -> FindClientsResult:
    options, distinct = params["options"], {}
    for model in instances_of(BaseChatModel):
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
    having = [graph for graph in instances_of(Pregel) if params["node"] in getattr(graph, "nodes", ())]
    # `with_config` makes copies.
    distinct = {id(getattr(graph, "builder", graph)): graph for graph in having}
    distinct.pop(id(getattr(root, "builder", root)), None)
    first = len(_owners)
    _owners.extend(map(weakref.ref, distinct.values()))
    return {"graphs": [{"owner": at, "nodes": [*graph.nodes]} for at, graph in enumerate(distinct.values(), first)]}


def found_graph(owner: int) -> Graph | None:
    return _owners[owner]()
