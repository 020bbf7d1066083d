"""Sees what a node returns and what its routers answer, before LangGraph drops the parts that it does not know."""

import dataclasses
import inspect
import traceback
from collections import deque
from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.messages import BaseMessage
from langgraph.constants import END, START
from langgraph.errors import ParentCommand
from langgraph.graph._branch import BranchSpec
from langgraph.pregel.protocol import PregelProtocol
from langgraph.types import Command, Send
from pydantic import BaseModel

from ...protocol import FaultyRouter, TaskOutput, faulty_router, task_output
from .graphs import node_function
from .shape import definition_of

# Going through one neither uses it up nor runs the user's code.
_COLLECTIONS: Any = (list, tuple, set, frozenset, deque, dict, type({}.keys()), type({}.values()))

_are_prebuilt: "WeakKeyDictionary[Any, bool]" = WeakKeyDictionary()


class OutputWatch:
    def __init__(self, loop: Any, task: Any) -> None:
        self._loop = loop
        self._task = task
        # A call of the functional API is no node.
        self._node = None if task.path[-1] is True else loop.nodes.get(task.name)
        self._subgraphs: dict[int, Any] = {}
        # A node may add a key to its input, and return that.
        self._given = _entries(task.input) if issubclass(type(task.input), dict) else None
        self.start_attempt(task.config)

    def start_attempt(self, config: Any) -> None:
        self._scratchpad = config["configurable"]["__pregel_scratchpad"]
        self._seen: TaskOutput = {}
        self._faulty: dict[int, FaultyRouter] = {}

    def note_subgraph(self, loop: Any) -> None:
        self._subgraphs[id(loop.nodes)] = loop

    def note_writes(self, writes: Sequence[Any]) -> None:
        """The node's first write has what it returned, or a `Command` that a subgraph has handed up to it."""
        # An input may have more keys than the graph takes.
        if self._node is None or self._task.name == START or not writes or hasattr(writes[0], "channel"):
            return
        if getattr(writes[0], "mapper", None) is self._node.writers[0].writes[0].mapper:
            self._note_return(writes[0].value)

    def _note_return(self, value: object) -> None:
        parts = _listed(value)
        commands = [part for part in parts if isinstance(part, Command)]
        targets = [value] if isinstance(value, Send) else [to for command in commands for to in _targets(command.goto)]
        updates = parts if commands else [] if isinstance(self._node and self._node.bound, PregelProtocol) else [value]
        self._seen |= task_output(
            goto=_some(map(_name_of, targets)),
            unknownKeys=_some(self._unknown_keys({k: v for part in updates for k, v in _entries(part).items()})),
            isHandedUp=any(command.graph not in (None, Command.PARENT) for command in commands) or None,
        )

    def note_answers(self, router: Any, answer: object) -> None:
        if all(router is not own for own in self._routers()):
            return
        ends, answers = router.ends, _listed(answer)
        texts = [_label_of(each) if ends and not isinstance(each, Send) else _name_of(each) for each in answers]
        self._seen |= task_output(routerAnswers=_some([*self._seen.get("routerAnswers", ()), *texts]))
        strays = {text: each for text, each in zip(texts, answers, strict=True) if not self._leads_on(ends, each)}
        if strays:
            is_mapped = ends and not any(isinstance(each, Send) for each in strays.values())
            choices = [*map(_label_of, ends)] if is_mapped else None
            self._described(router).update(faulty_router(strays=[*strays], choices=choices))

    def result(self, error: BaseException | None) -> TaskOutput:
        """To be asked once, as it counts one more interrupt."""
        if error is not None:
            self._find_thrower(error)
        return self._seen | task_output(
            faultyRouters=[*self._faulty.values()] or None,
            leavesGraph=isinstance(error, ParentCommand) or None,
            hasUnanswered=self._scratchpad.interrupt_counter() > len(self._scratchpad.resume) or None,
            isPrebuilt=self._is_prebuilt() or None,
        )

    def _find_thrower(self, error: BaseException) -> None:
        """A router's call is bound when the graph is compiled, before any hook is in place."""
        for frame, _ in traceback.walk_tb(error.__traceback__):
            # Until it has read the state as `value`, it is the node's update that fails.
            if frame.f_code.co_name in ("_route", "_aroute") and "value" in frame.f_locals:
                for router in self._routers():
                    if router is frame.f_locals.get("self"):
                        self._described(router)["hasFailed"] = True

    def _leads_on(self, ends: Any, answer: object) -> bool:
        if ends and not isinstance(answer, Send):
            return type(answer).__hash__ is not None and answer in ends
        name = _name_of(answer)
        return answer == END if name not in self._loop.nodes else name != START

    def _unknown_keys(self, entries: dict[Any, object]) -> list[str]:
        loop = self._loop
        lost = [key for key in entries if key not in loop.channels and key not in loop.managed]
        if not lost or "__root__" in loop.channels:
            return []
        # Nothing is lost of what a Send gave the node.
        given = _entries(self._task.input) if self._given is None else self._given
        excused = {key for key, value in given.items() if entries.get(key) is value}
        for inner in self._subgraphs.values():
            outputs = [key for key in _listed(inner.output_keys) if inner.channels[key].is_available()]
            passed_on = [key for key in outputs if key in entries]
            # A subgraph's result that is passed on whole has that graph's private keys beside the shared ones.
            if len(passed_on) * 2 > len(outputs) and any(key in loop.channels for key in passed_on):
                excused |= {*inner.channels, *inner.managed}
        for router in self._routers():
            # A router with no schema of its own also sees what its node returned.
            if router.input_schema is None and (function := node_function(router.path)):
                texts = {constant for constant in function.__code__.co_consts if isinstance(constant, str)}
                excused |= texts - {*loop.nodes, *(router.ends or ())}
        return [_label_of(key) for key in lost if key not in excused and not _label_of(key).startswith("__")]

    def _routers(self) -> list[Any]:
        owners = (getattr(getattr(writer, "func", None), "__self__", None) for writer in self._task.writers)
        return [owner for owner in owners if isinstance(owner, BranchSpec)]

    def _described(self, router: Any) -> FaultyRouter:
        if id(router) not in self._faulty:
            function = node_function(router.path)
            name = function.__name__ if function and function.__name__.isidentifier() else None
            self._faulty[id(router)] = faulty_router(name=name, source=definition_of(function) if function else None)
        return self._faulty[id(router)]

    def _is_prebuilt(self) -> bool:
        if self._node is None:
            return False
        if self._node not in _are_prebuilt:
            _are_prebuilt[self._node] = node_function(self._node.bound) is None
        return _are_prebuilt[self._node]


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]


def _targets(goto: Any) -> list[Any]:
    if isinstance(goto, _COLLECTIONS):
        return [*goto]
    # A generator's are for LangGraph alone.
    return [] if isinstance(goto, Iterable) and not isinstance(goto, str) else [goto]


def _entries(part: Any) -> dict[Any, object]:
    if issubclass(type(part), dict):
        return dict(dict.items(part))
    if isinstance(part, Command):
        is_held = isinstance(part.update, dict) or dataclasses.is_dataclass(part.update)
        return _entries(part.update) if is_held else dict(part._update_as_tuples())
    # One key stands for all of a message's.
    if isinstance(part, BaseMessage):
        return {"content": part.content}
    if isinstance(part, BaseModel):
        return {key: value for key, value in vars(part).items() if key in part.model_fields_set}
    if dataclasses.is_dataclass(part):
        return {field.name: _held(part, field.name) for field in dataclasses.fields(part)}
    return {}


def _held(part: object, name: str) -> object:
    """A property stands for its own value, as reading that is for LangGraph."""
    found = inspect.getattr_static(part, name, None)
    return getattr(part, name, None) if inspect.ismemberdescriptor(found) else found


def _name_of(target: object) -> str:
    """As LangGraph puts it into a channel's name, where an enum's member need not be its value."""
    if isinstance(target, Send):
        return _label_of(target.node)
    return format(target) if isinstance(target, Enum) and target.value != END else _label_of(target)


def _label_of(answer: object) -> str:
    plain = answer.value if isinstance(answer, Enum) else answer
    return str(plain) if isinstance(plain, str | int | float | None) else f"<{type(plain).__name__}>"


def _some(texts: Iterable[str]) -> list[str] | None:
    return [*dict.fromkeys(texts)] or None
