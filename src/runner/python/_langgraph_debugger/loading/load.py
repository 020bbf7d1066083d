"""Loads the graph that the host names, and describes it."""

from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from langgraph.pregel import Pregel
from langgraph.store.memory import InMemoryStore

from ..instrument.internals.graphs import Graph
from ..instrument.internals.shape import note_where_nodes_are_added, shape_of
from ..instrument.long_term_store import StoreSupply
from ..instrument.shadows.savers import shadow_savers
from ..main_thread import MainThread
from ..protocol import GraphDescription, LoadParams, LoadServerCheckpointer, graph_description
from ..user_code import location
from . import failures
from .event_loop import needs_event_loop
from .exports import chosen_graph, export_of, graph_names
from .factories import Resolver
from .factory_arguments import Configurable
from .first_call import first_call
from .modules import import_file, notebook_module
from .schemas import context_schema_of, input_schema_of
from .script.loader import Loader
from .script.refusals import refusal_for
from .script.report import Report
from .script.sample import Sample


@dataclass
class LoadedGraph:
    graph: Graph
    export_name: str
    is_async: bool
    warnings: list[str]
    module: ModuleType
    # A plain import of the module gives the graph, and runs nothing else.
    is_importable: bool
    steps: list[str]
    # A factory's, which the graph may have kept.
    configurable: Configurable
    store_supply: StoreSupply
    sample: Sample | None
    report: Report
    owns_process: bool = True
    listed_checkpointer: LoadServerCheckpointer | None = None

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
            isStoreInMemory=isinstance(self.graph.store, InMemoryStore),
            sample=self.sample.call if self.sample else None,
            leftOut=self.report.left_out,
            madeCalls=self.report.made_calls or None,
            warnings=self.warnings,
        )


def load_graph(params: LoadParams, main_thread: MainThread) -> LoadedGraph:
    file = params["file"]
    note_where_nodes_are_added()
    shadow_savers()
    loader = Loader(params, main_thread)
    try:
        with loader.loading() as leave:
            module = _module_of(params, loader)
            holder, name = chosen_graph(loader, module, params)
            resolver = Resolver(params, name, main_thread)
            export = export_of(holder, name)
            graph = resolver.resolve(export)
    except BaseException as error:
        raise refusal_for(error, file, loader.report.left_out) from error
    if not isinstance(graph, Pregel):
        kind = "a class" if isinstance(graph, type) else f"a value of type {type(graph).__name__}"
        kind = kind if graph is export else f"a function that gives {kind}"
        raise failures.not_a_graph(file, name, kind, graph_names(module))
    if "call" in leave.used:
        loader.report.made_calls.append(location(file, 1))
    is_made = any(step != "{}.bound" for step in resolver.steps)
    sample = first_call(loader, vars(module), name, graph, is_made=is_made)
    if graph.store is resolver.store:
        graph = graph.copy({"store": None})
    task = loader.arrival.task
    script_loop = task.get_loop() if task and not task.get_loop().is_closed() else None
    is_async = resolver.awaited_anything or task is not None or needs_event_loop(graph)
    main_thread.settle_event_loop(script_loop, is_async=is_async)
    return LoadedGraph(
        graph=graph,
        export_name=name,
        is_async=is_async,
        warnings=[failures.store_used_by_factory(name)] if resolver.store.was_used_before_a_run else [],
        module=module,
        is_importable=holder is module and not (loader.entry and loader.entry.plan.is_script),
        steps=resolver.steps,
        configurable=resolver.configurable,
        store_supply=resolver.store,
        sample=sample,
        report=loader.report,
        listed_checkpointer=params.get("server", {}).get("checkpointer"),
    )


def _module_of(params: LoadParams, loader: Loader) -> ModuleType:
    file, dependencies = Path(params["file"]), [*map(Path, params["importPaths"])]
    if "notebook" not in params:
        return import_file(file, dependencies)
    module = notebook_module(file, dependencies)
    loader.run_notebook(module, params["notebook"]["cells"], params["notebook"].get("cell"))
    return module
