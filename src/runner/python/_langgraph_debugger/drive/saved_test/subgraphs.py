"""How a saved test gets at the graph that has a node."""

import sys
from collections.abc import Sequence

from langgraph.pregel import Pregel

from ...errors import UserError
from ...instrument.internals.graphs import Graph
from ...instrument.internals.lone_node import node_at
from ...user_code import is_user_module
from .code import quoted
from .imports import Imports


def owner_of(root: Graph, path: Sequence[str]) -> Graph:
    try:
        return node_at(root, path)[0]
    except UserError:
        raise _out_of_reach(path) from None


def way_to(root: Graph, path: Sequence[str], imports: Imports) -> str:
    """An expression. LangGraph lists only a subgraph that existed when its parent was compiled."""
    if len(path) == 1:
        return "graph"
    owner = owner_of(root, path)
    node = owner_of(root, path[:-1]).nodes[path[-2]]
    members = {"bound": node.bound} | {f"subgraphs[{at}]": each for at, each in enumerate(node.subgraphs)}
    if member := next((name for name, value in members.items() if _is_same(value, owner)), None):
        return f"{way_to(root, path[:-1], imports)}.nodes[{quoted(path[-2])}].{member}"
    for module in filter(is_user_module, [*sys.modules.values()]):
        if name := next((name for name, value in vars(module).items() if _is_same(value, owner)), None):
            return imports.use(module.__name__, name, "subgraph")
    raise _out_of_reach(path)


def _is_same(value: object, graph: Graph) -> bool:
    """`with_config` copies a graph, but not its builder."""
    builder = getattr(graph, "builder", graph)
    return issubclass(type(value), Pregel) and getattr(value, "builder", value) is builder


def _out_of_reach(path: Sequence[str]) -> UserError:
    return UserError(
        f'A test cannot reach the subgraph that "{path[-2]}" runs. '
        "Assign it to a name at the top level of a module, or save that node's step instead."
    )
