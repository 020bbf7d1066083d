"""Tells which task reads and writes the graph's long-term store. The hooks are on its class, to see any way to it."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from langgraph.store.base import GetOp, PutOp, SearchOp
from langgraph.store.memory import InMemoryStore

from ..errors import describe_error
from ..protocol import RunnerEvent, StoreOperationName, store_operation_event
from .activity import Activity
from .internals.patching import Hook
from .tasks import current_task
from .tool_uses import tool_uses

_OPTIONS = ("query", "filter", "limit", "offset", "prefix", "suffix", "match_conditions", "max_depth")

# What the store asks of itself is no further operation.
_is_inside: ContextVar[bool] = ContextVar("langgraph_debugger_inside_store", default=False)
_watched: set[type] = set()


@dataclass
class _Operation:
    name: StoreOperationName
    namespace: Any = ()
    key: object = None
    value: object = None
    options: dict[str, object] | None = None
    # Empty where only another request to the user's store could tell.
    replaced: tuple[object, ...] = ()
    is_in_tool: bool = field(default_factory=lambda: bool(tool_uses.get()))


def _of_op(op: Any) -> _Operation:
    if isinstance(op, PutOp):
        return _put(op.namespace, op.key, op.value)
    if isinstance(op, GetOp):
        return _Operation("get", op.namespace, op.key)
    if isinstance(op, SearchOp):
        return _Operation("search", op.namespace_prefix, options=op._asdict())
    return _Operation("listNamespaces", options=op._asdict())


def _put(namespace: object, key: object, value: object, *_index: object, **_options: object) -> _Operation:
    return _Operation("delete" if value is None else "put", namespace, key, value)


# A store may carry out any of these by itself, without `batch`.
_OPERATIONS_OF: dict[str, Callable[..., list[_Operation]]] = {
    "batch": lambda ops: [*map(_of_op, ops)],
    "get": lambda namespace, key, **_: [_Operation("get", namespace, key)],
    "put": lambda *arguments, **options: [_put(*arguments, **options)],
    "delete": lambda namespace, key: [_put(namespace, key, None)],
    "search": lambda namespace_prefix, **options: [_Operation("search", namespace_prefix, options=options)],
    "list_namespaces": lambda **options: [_Operation("listNamespaces", options=options)],
}


def watch_store(kind: type) -> None:
    if kind in _watched:
        return
    _watched.add(kind)
    for name in _OPERATIONS_OF:
        # A store of the user's own may lack a method, or its class may take no change.
        with suppress(AttributeError, TypeError):
            setattr(kind, name, _hooked(name, getattr(kind, name)))
        with suppress(AttributeError, TypeError):
            setattr(kind, f"a{name}", _ahooked(name, getattr(kind, f"a{name}")))


def _hooked(name: str, original: Hook) -> Hook:
    @functools.wraps(original)
    def hooked(store: Any, *arguments: Any, **options: Any) -> Any:
        if (activity := _activity_on(store)) is None:
            return original(store, *arguments, **options)
        with _watching(activity, name, arguments, options) as (given, results):
            results.append(original(store, *given, **options))
        return results[0]

    return hooked


def _ahooked(name: str, original: Hook) -> Hook:
    @functools.wraps(original)
    async def hooked(store: Any, *arguments: Any, **options: Any) -> Any:
        if (activity := _activity_on(store)) is None:
            return await original(store, *arguments, **options)
        with _watching(activity, name, arguments, options) as (given, results):
            results.append(await original(store, *given, **options))
        return results[0]

    return hooked


def _activity_on(store: object) -> Activity | None:
    task = current_task.get()
    return task.activity if task and task.activity.store is store and not _is_inside.get() else None


@contextmanager
def _watching(
    activity: Activity, name: str, arguments: tuple[Any, ...], options: dict[str, Any]
) -> Iterator[tuple[tuple[Any, ...], list[Any]]]:
    """Gives the arguments to pass on, and a list for the result."""
    if name == "batch" and arguments and isinstance(arguments[0], Iterator):
        arguments = ([*arguments[0]], *arguments[1:])
    operations: list[_Operation] = []
    # It is for the store to refuse wrong arguments.
    with suppress(Exception):
        if not isinstance(options.get("ops"), Iterator):
            operations = _OPERATIONS_OF[name](*arguments, **options)
        for operation in operations:
            operation.replaced = _replaced_by(operation, activity.store)
    results: list[Any] = []
    token = _is_inside.set(True)
    try:
        yield arguments, results
    except Exception as error:
        for operation in operations:
            activity.note_operation(functools.partial(_event, activity, operation, None, error))
        raise
    finally:
        _is_inside.reset(token)
    with suppress(TypeError):
        for operation, result in zip(operations, results[0] if name == "batch" else results, strict=False):
            activity.note_operation(functools.partial(_event, activity, operation, result, None))


def _replaced_by(operation: _Operation, store: object) -> tuple[object, ...]:
    if operation.name not in ("put", "delete") or not isinstance(store, InMemoryStore):
        return ()
    item = store._data.get(operation.namespace, {}).get(str(operation.key))
    return (item.value if item else None,)


def _event(activity: Activity, operation: _Operation, result: Any, error: Exception | None, index: int) -> RunnerEvent:
    value, options = operation.value, operation.options
    if result is not None and operation.name == "search":
        value = [*map(_found, result)]
    elif result is not None and operation.name in ("get", "listNamespaces"):
        value = result.value if operation.name == "get" else result
    asked = None if options is None else {name: options[name] for name in _OPTIONS if options.get(name) is not None}
    event = store_operation_event(
        taskId=activity.task_id,
        index=index,
        operation=operation.name,
        namespace=[*map(str, operation.namespace)],
        key=None if operation.key is None else str(operation.key),
        options=None if asked is None else activity.link.hash(asked),
        value=None if value is None else activity.link.hash(value),
        result=None if result is None else activity.link.hash(result),
        isInTool=operation.is_in_tool or None,
        error=describe_error(error) if error else None,
    )
    for replaced in operation.replaced:
        event["before"] = None if replaced is None else activity.link.hash(replaced)
    return event


def _found(item: Any) -> dict[str, object]:
    score = getattr(item, "score", None)
    scored = {} if score is None else {"score": score}
    return {"namespace": [*item.namespace], "key": item.key, "value": item.value, **scored}
