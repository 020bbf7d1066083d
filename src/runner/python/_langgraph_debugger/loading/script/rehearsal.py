"""Finds the first call of the graph among the statements that did not run, and works out its arguments.

Only the expressions that lead to them are evaluated, on a copy of the variables.
"""

import __future__

import ast
import copy
import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .functions import Functions
from .guards import Stopped
from .source import is_main_test
from .usage import Function, Usage, blocks_of, body_of, header_of, parameters_of, usage_of
from .vocabulary import RUNS_GRAPH, last_name

_DEEPEST_CALL = 4
_FAILURES = (Exception, SystemExit, Stopped)
_UNKNOWN = {"call", "makes graph", "picture", "look", "shell", "magic", "serves"}

Variables = dict[str, Any]
Arguments = tuple[tuple[Any, ...], dict[str, Any]]


@dataclass
class Sought:
    graph: object
    is_it: Callable[[object], bool]
    # Of the factory or the builder that the graph came from.
    maker: str | None
    sources: dict[str, list[ast.stmt]]
    # What `input()` gives. Without it, nothing that depends on the terminal is known.
    typed: str | None = None


@dataclass
class _Step:
    """A statement that has been passed, and is made up for when a value depends on it."""

    usage: Usage
    take: Callable[[Variables], object]


class Rehearsal:
    def __init__(self, sought: Sought, functions: Functions, variables: Variables, depth: int = 0) -> None:
        self._sought = sought
        self._functions = functions
        self._variables = variables if sought.typed is None else {**variables, "input": lambda *_: sought.typed}
        self._unknown = _UNKNOWN | ({"terminal"} if sought.typed is None else set())
        self._depth = depth
        self._steps: list[_Step] = []

    def calls_in(self, block: Iterable[ast.stmt]) -> Iterator[Arguments]:
        """Of each call whose input can be had."""
        for statement in block:
            usage = self._functions.of(statement)
            may_call = "call" in usage.traits or self._mentions_graph(usage)
            if may_call:
                yield from self._calls_in_header(statement)
            self._pass(statement, goes_inside=may_call)
            for inner in self._blocks_taken(statement) if may_call else []:
                yield from self.calls_in(inner)

    def _mentions_graph(self, usage: Usage) -> bool:
        return any(self._sought.is_it(self._variables.get(name)) for name in usage.reads)

    def _blocks_taken(self, statement: ast.stmt) -> list[list[ast.stmt]]:
        if isinstance(statement, ast.If):
            with suppress(*_FAILURES):
                return [
                    statement.body if is_main_test(statement.test) or self._value(statement.test) else statement.orelse
                ]
        return blocks_of(statement)

    def _calls_in_header(self, statement: ast.stmt) -> Iterator[Arguments]:
        parts = [part for part in ast.iter_child_nodes(statement) if not isinstance(part, ast.stmt | ast.ExceptHandler)]
        for node in (node for part in parts for node in ast.walk(part)):
            if isinstance(node, ast.comprehension):
                self._take_first(node.target, node.iter)
        for call in (node for part in parts for node in ast.walk(part) if isinstance(node, ast.Call)):
            with suppress(*_FAILURES):
                yield from self._calls_through(_made_by(call))

    def _take_first(self, target: ast.expr, items: ast.expr) -> None:
        first = ast.parse(f"{ast.unparse(target)} = next(iter({ast.unparse(items)}))").body[0]
        self._pass(first, goes_inside=False)

    def _calls_through(self, call: ast.Call) -> Iterator[Arguments]:
        method = call.func if isinstance(call.func, ast.Attribute) and RUNS_GRAPH.fullmatch(call.func.attr) else None
        if method and self._is_graph(method.value):
            (graph_input,), options = self._arguments(call)
            yield (graph_input[0] if "batch" in method.attr else graph_input,), options
            return
        callee = self._value(call.func)
        function = inspect.unwrap(getattr(callee, "__func__", callee))
        definition = self._definition_of(function) if self._depth < _DEEPEST_CALL else None
        if definition:
            variables = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
            functions = Functions(self._sought.sources[function.__code__.co_filename])
            is_own = function.__globals__.get("__name__") == self._variables.get("__name__")
            inner = Rehearsal(self._sought, self._functions if is_own else functions, variables, self._depth + 1)
            inner._steps = [*self._steps] if is_own and self._depth == 0 else []
            inner._steps += self._parameters(call, callee, definition)
            yield from inner.calls_in(definition.body)

    def _is_graph(self, expression: ast.expr) -> bool:
        return self._sought.maker in header_of(expression).reads or self._sought.is_it(self._value(expression))

    def _arguments(self, call: ast.Call) -> Arguments:
        """Only the input must be known."""
        given = dict(zip(["input", "config"], call.args, strict=False)) | {str(k.arg): k.value for k in call.keywords}
        graph_input = self._value(given.get("input") or given["inputs"])
        options = {}
        for name in given.keys() & {"config", "context"}:
            with suppress(*_FAILURES):
                options[name] = self._value(given[name])
        return (graph_input,), options

    def _definition_of(self, function: object) -> Function | None:
        if not inspect.isfunction(function):
            return None
        code = function.__code__
        nodes = (node for statement in self._sought.sources.get(code.co_filename, []) for node in ast.walk(statement))
        definitions = [node for node in nodes if isinstance(node, Function) and node.name == code.co_name]
        return next((node for node in definitions if node.lineno >= code.co_firstlineno), None)

    def _parameters(self, call: ast.Call, callee: Any, definition: Function) -> list[_Step]:
        signature = inspect.signature(callee)
        bound = signature.bind(*call.args, **{each.arg: each.value for each in call.keywords if each.arg})
        bound.apply_defaults()
        given = {parameters_of(definition)[0].arg: callee.__self__} if inspect.ismethod(callee) else {}

        def step(name: str, value: object) -> _Step:
            def take(variables: Variables) -> None:
                variables[name] = self._value(value) if isinstance(value, ast.expr) else value

            return _Step(Usage(binds={name}), take)

        return [step(name, value) for name, value in {**given, **bound.arguments}.items()]

    def _pass(self, statement: ast.stmt, *, goes_inside: bool) -> None:
        is_header = goes_inside and bool(blocks_of(statement))
        usage = self._functions.of_header(statement) if is_header else self._functions.of(statement)
        own = header_of(statement) if is_header else usage_of(statement)
        graph, maker = self._sought.graph, self._sought.maker
        if maker and maker in own.reads and "call" not in own.traits and not own.extends:
            self._steps.append(
                _Step(Usage(binds=own.binds), lambda names: names.update(dict.fromkeys(own.binds, graph)))
            )
        elif is_header and isinstance(statement, ast.For) and not self._is_unknown(usage):
            self._take_first(statement.target, statement.iter)
        elif is_header and isinstance(statement, ast.While) and not self._is_unknown(usage):
            self._steps.append(
                _Step(usage, lambda names: _run(ast.parse(f"({ast.unparse(statement.test)})").body[0], names))
            )
        elif is_header or self._is_unknown(usage):
            self._steps.append(_Step(Usage(binds=own.binds, changes=own.changes), _unknown))
        else:
            self._steps.append(_Step(usage, lambda names: _run(statement, names, self._file_of(statement))))

    def _is_unknown(self, usage: Usage) -> bool:
        """A function would change the real variables, and not their copies."""
        bodies = [body_of(function) for function in self._functions.called_by(usage)]
        return bool(usage.traits & self._unknown) or any(body.binds or body.changes for body in bodies)

    def _file_of(self, statement: ast.stmt) -> str:
        return next((name for name, nodes in self._sought.sources.items() if statement in nodes), "<rehearsal>")

    def _value(self, expression: ast.expr) -> Any:
        usage = self._functions.through_calls(header_of(expression))
        if self._is_unknown(usage):
            _unknown({})
        awaited, steps = {*usage.reads}, []
        for step in reversed(self._steps):
            if (step.usage.binds | step.usage.changes) & awaited:
                steps.append(step)
                awaited = (awaited - step.usage.binds) | step.usage.reads
        variables = {**self._variables}
        for name in usage.changes.union(*(step.usage.changes for step in steps)) & awaited & variables.keys():
            # Only plain data can be changed without harm to the graph.
            variables[name] = copy.deepcopy(variables[name]) if type(variables[name]) in (list, dict) else None
        for step in reversed(steps):
            step.take(variables)
        return eval(compile(ast.Expression(expression), "<rehearsal>", "eval"), variables)


def _made_by(call: ast.Call) -> ast.Call:
    """The first call that a pool or a thread would make, else the call itself."""
    name, given = last_name(call.func), [*map(ast.unparse, call.args)]
    named = {each.arg: ast.unparse(each.value) for each in call.keywords}
    if name == "map" and len(given) == 2:
        code = f"{given[0]}(next(iter({given[1]})))"
    elif name in ("submit", "to_thread") and given:
        code = f"{given[0]}({', '.join(given[1:])})"
    elif name == "Thread" and "target" in named:
        code = f"{named['target']}({named.get('args', '()')[1:-1]})"
    else:
        return call
    made = ast.parse(code, mode="eval").body
    return made if isinstance(made, ast.Call) else call


def _run(statement: ast.stmt, variables: Variables, file: str = "<rehearsal>") -> None:
    # With the annotations unevaluated, a definition needs none of their names.
    flags = __future__.annotations.compiler_flag if isinstance(statement, Function) else 0
    exec(compile(ast.Module([statement], []), file, "exec", flags), variables)


def _unknown(_variables: Variables) -> None:
    raise LookupError("Only a run would give this value.")
