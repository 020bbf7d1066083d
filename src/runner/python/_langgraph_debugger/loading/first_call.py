"""The first call of the graph that loading has left out."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from contextvars import copy_context
from dataclasses import replace
from typing import Any

from langchain_core.runnables import RunnableBinding
from langgraph.pregel import Pregel

from ..instrument.internals.graphs import Graph
from ..threads import start_own_thread
from .script.loader import Loader
from .script.rehearsal import Arguments, Rehearsal, Sought
from .script.sample import Sample
from .script.target import find_target
from .script.usage import following

_PATIENCE_SECONDS = 5.0


def first_call(loader: Loader, variables: dict[str, Any], name: str, graph: Graph, *, is_made: bool) -> Sample | None:
    """`is_made`: the name is that of a factory or a builder, so the script's graph is another object."""

    def is_it(value: Any) -> bool:
        other = value.bound if issubclass(type(value), RunnableBinding) else value
        if not issubclass(type(other), Pregel) or other.nodes.keys() != graph.nodes.keys():
            return False
        # A copy, as `with_config` makes one, has the very same nodes.
        return is_made or all(node is other.nodes[key] for key, node in graph.nodes.items())

    sought = Sought(graph, is_it, name if is_made else None, loader.sources)
    seen = [(call.arguments, call.options) for call in loader.graph_calls if is_it(call.graph)]
    found: list[Sample] = []

    def search() -> None:
        loader.guards.seal_this_thread()
        # What is typed cannot be offered, but the types and the settings around it still count.
        typed = replace(sought, typed="text")
        calls = [seen, _rehearsed(loader, sought, variables, name), _rehearsed(loader, typed, variables, name)]
        for arguments, options, is_typed in ((*call, each is calls[-1]) for each in calls for call in each):
            with suppress(Exception):
                found.append(Sample(arguments, options, is_offered=not is_typed))
                return

    # The input may come from something slow, or from a queue that stays empty.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        context = copy_context()
        start_own_thread(lambda: context.run(search)).join(_PATIENCE_SECONDS)
    return found[0] if found else None


def _rehearsed(loader: Loader, sought: Sought, variables: dict[str, Any], name: str) -> Iterator[Arguments]:
    if (entry := loader.entry) is None:
        return
    if owners_plan := entry.execution.rewriter.owners_plan:
        rest, variables = [*owners_plan.put_off, *owners_plan.after], {**variables, **(loader.arrival.variables or {})}
    else:
        target = entry.target
        if len(target.names) > 1:
            target = find_target(entry.statements, entry.functions, name.partition(".")[0])
        rest = [*entry.plan.put_off, *following([each.node for each in entry.statements], target.last)]
    waiting = [node for node in rest if node not in entry.execution.has_run]
    yield from Rehearsal(sought, entry.functions, variables).calls_in(waiting)
