"""Evaluates watches and conditions: on a copy of the state, with what a node gets and the graph's module's names."""

import ast
import asyncio
import ctypes
import inspect
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any

from langgraph.runtime import Runtime

from ..errors import UserError, summary_of
from ..instrument.internals.graphs import call_config, call_context
from ..instrument.long_term_store import SuppliedStore
from ..instrument.shadows.savers import shadow_remaining_savers
from ..instrument.shadows.scope import Scope, within
from ..instrument.shadows.stores import shadow_of, shadow_stores
from ..link.host_link import HostLink
from ..loading.load import LoadedGraph
from ..main_thread import settle
from ..protocol import EXPRESSION_TIME_LIMIT_MS, EvaluateParams, EvaluateResult
from ..threads import start_own_thread
from ..values.reader import Reader
from ..values.writer import write_inline


class _State(dict[str, object]):
    """`state["count"]` as in a TypedDict, and `state.count` as in a dataclass or a Pydantic model."""

    def __getattribute__(self, name: str) -> object:
        if name in self:
            return self[name]
        try:
            return super().__getattribute__(name)
        except AttributeError:
            raise AttributeError(f"the state has no key '{name}'") from None


class _OutOfTime(BaseException):
    pass


def evaluate(loaded: LoadedGraph, link: HostLink, run_scope: Scope, params: EvaluateParams) -> EvaluateResult:
    reader = Reader(params["blobs"], "copied")
    given: object = {key: reader.read_blob(blob) for key, blob in params["state"].items()}
    if "input" in params:
        given = reader.read_blob(params["input"])
    own = {"state": given}
    if "callInput" in params:
        own["input"] = reader.read_blob(params["callInput"])
    own = {name: _State(value) if type(value) is dict else value for name, value in own.items()}

    def compute() -> EvaluateResult:
        tree = ast.parse(params["expression"].strip(), "<expression>", "eval")
        code = compile(tree, "<expression>", "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        shadow_remaining_savers()
        shadow_stores()
        with within(Scope(run_scope, stores={})):
            at_hand = _given_to_nodes(loaded, link, params, names)
            result = eval(code, {**vars(loaded.module), **at_hand, **own})
            if inspect.iscoroutine(result):
                result = asyncio.run(result)
        return {
            "result": write_inline(dict(dict.items(result)) if isinstance(result, _State) else result),
            "truthy": _truth(result),
        }

    outcome: Future[EvaluateResult] = Future()
    thread = start_own_thread(lambda: settle(outcome, compute))
    if wait([outcome], EXPRESSION_TIME_LIMIT_MS / 1000).not_done:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(_OutOfTime))
        raise UserError(f"The expression timed out after {EXPRESSION_TIME_LIMIT_MS // 1000} seconds. Simplify it.")
    if error := outcome.exception():
        raise UserError(summary_of(error))
    return outcome.result()


def _given_to_nodes(loaded: LoadedGraph, link: HostLink, params: EvaluateParams, names: set[str]) -> dict[str, object]:
    graph, settings = loaded.graph, params["settings"]
    config = call_config(graph, settings, [])
    config.pop("callbacks", None)
    context: Any = settings.get("context")
    # Its class is the user's code, which may open a connection.
    if names & {"context", "runtime"}:
        # If its schema refuses it, a run will say so.
        with suppress(Exception):
            context = call_context(graph, settings)
    own = graph.store
    store = SuppliedStore(loaded.store_supply, link, params.get("storeItems", [])) if own is None else shadow_of(own)
    return {"config": config, "context": context, "store": store, "runtime": Runtime(context=context, store=store)}


def _truth(value: object) -> bool:
    """An array refuses to be true or false, and can still be watched."""
    try:
        return bool(value)
    except ValueError:
        return True
