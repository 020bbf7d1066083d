"""Loads the graph that the host names, and describes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from langgraph.pregel import Pregel

from ..errors import UserError
from ..instrument.internals.graphs import Graph
from ..instrument.internals.patching import Hook, replace
from ..instrument.internals.shape import note_where_nodes_are_added, shape_of
from ..instrument.long_term_store import StoreSupply
from ..instrument.shadows.savers import shadow_savers
from ..main_thread import MainThread
from ..protocol import GraphDescription, LoadParams, graph_description
from ..user_code import calling_line
from . import failures
from .event_loop import needs_event_loop
from .exports import choose_export, export_of, graph_names
from .factories import Resolver
from .factory_arguments import Configurable
from .modules import import_file
from .schemas import context_schema_of, input_schema_of


@dataclass
class LoadedGraph:
    graph: Graph
    export_name: str
    is_async: bool
    warnings: list[str]
    module: ModuleType
    steps: list[str]
    # A factory's, which the graph may have kept.
    configurable: Configurable
    store_supply: StoreSupply

    def describe(self) -> GraphDescription:
        return graph_description(
            exportName=self.export_name,
            shape=shape_of(self.graph),
            inputSchema=input_schema_of(self.graph),
            contextSchema=context_schema_of(self.graph),
            takesSettings=any("{config}" in step or "{runtime}" in step for step in self.steps),
            takesThread=self.configurable.has_read_thread_id,
            hasCheckpointer=not isinstance(self.graph.checkpointer, bool | None),
            hasStore=self.graph.store is not None,
            warnings=self.warnings,
        )


def load_graph(params: LoadParams, main_thread: MainThread) -> LoadedGraph:
    file = params["file"]
    note_where_nodes_are_added()
    shadow_savers()
    try:
        with _noticing_invocations() as warnings:
            module = import_file(Path(file), [*map(Path, params["importPaths"])])
        name = choose_export(module, file, params.get("exportName"))
        resolver = Resolver(params, name, main_thread)
        export = export_of(module, name)
        graph = resolver.resolve(export)
    except UserError:
        raise
    except BaseException as error:
        raise failures.explain(file, error) from error
    if not isinstance(graph, Pregel):
        kind = "a class" if isinstance(graph, type) else f"a value of type {type(graph).__name__}"
        kind = kind if graph is export else f"a function that gives {kind}"
        raise failures.not_a_graph(file, name, kind, graph_names(module))
    if graph.store is resolver.store:
        graph = graph.copy({"store": None})
    if resolver.store.was_used_before_a_run:
        warnings.append(failures.store_used_by_factory(name))
    is_async = resolver.awaited_anything or needs_event_loop(graph)
    if is_async:
        main_thread.event_loop()
    return LoadedGraph(graph, name, is_async, warnings, module, resolver.steps, resolver.configurable, resolver.store)


@contextmanager
def _noticing_invocations() -> Iterator[list[str]]:
    """Gives at most one warning. The run goes ahead: later lines may need its result."""
    warnings: list[str] = []
    is_importing = True

    def stream(original: Hook, *arguments: Any, **options: Any) -> Any:
        if is_importing and not warnings and (source := calling_line()):
            warnings.append(failures.invoked_at_import(source))
        return original(*arguments, **options)

    # Every way to call a graph goes through these. They stay wrapped, as a tracing library may wrap them in turn.
    for name in ("stream", "astream"):
        replace(Pregel, name, stream)
    try:
        yield warnings
    finally:
        is_importing = False
