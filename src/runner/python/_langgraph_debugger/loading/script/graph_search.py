"""Finds where a file's text makes its graphs: in variables, in factories, and inside a function such as `main`."""

import ast

from .functions import Functions, results_of
from .usage import Function, blocks_of, header_of, parameters_of, statements_in, usage_of

CONVENTIONAL_NAMES = ("graph", "app", "agent")
_BUILDERS = {"StateGraph", "MessageGraph", "create_supervisor", "create_swarm"}
_FACTORY_PARAMETERS = ("config", "runtime")


def graphs_bound_by(statement: ast.stmt, functions: Functions) -> list[str]:
    """The variables to which it, or a statement inside it, gives a compiled graph or an object that holds one."""
    return [name for part in statements_in([statement]) for name in _graph_names(part, functions)]


def own_graph_of(function: Function, functions: Functions) -> str | None:
    """The local variable that has the last graph which it makes, if it keeps that to itself."""
    if "own_graph" not in vars(function):
        # A function that calls itself meets this answer.
        vars(function)["own_graph"] = None
        vars(function)["own_graph"] = _kept_graph(function, functions)
    name: str | None = vars(function)["own_graph"]
    return name


def owners_called_by(statement: ast.stmt, functions: Functions, name: str | None) -> list[Function]:
    """The functions with a graph of their own, or with one in the variable of that name."""
    called = functions.called_by(usage_of(statement))
    if name is None:
        return [function for function in called if own_graph_of(function, functions)]
    return [function for function in called if name in local_graphs_of(function, functions)]


def local_graphs_of(function: Function, functions: Functions) -> list[str]:
    return [name for statement in function.body for name in graphs_bound_by(statement, functions)]


def is_factory(statement: ast.stmt, functions: Functions) -> bool:
    """A function that gives a graph, and that the debugger has all the arguments for."""
    if not isinstance(statement, Function) or not results_of(statement) or own_graph_of(statement, functions):
        return False
    given = statement.args
    required = parameters_of(statement)[: len(given.posonlyargs) + len(given.args) - len(given.defaults)]
    results = [usage_of(result).traits for result in results_of(statement)]
    return (
        all(parameter.arg in _FACTORY_PARAMETERS for parameter in required)
        and any("makes graph" in functions.of(part).traits for part in statement.body)
        and all("call" not in traits for traits in results)
    )


def likely_graphs(statement: ast.stmt) -> set[str]:
    """For a graph that another file's function makes, only its name and its use tell."""
    usage = usage_of(statement)
    builders = usage.binds if usage.calls & _BUILDERS and not blocks_of(statement) else set()
    return builders | usage.receivers | usage.binds.intersection(CONVENTIONAL_NAMES)


def _graph_names(statement: ast.stmt, functions: Functions) -> list[str]:
    usage = header_of(statement) if blocks_of(statement) else usage_of(statement)
    if "call" in usage.traits or "makes graph" not in functions.of_header(statement).traits:
        return []
    called = [function for name in usage.calls for function in functions.named(name)]
    if "makes graph" not in usage.traits and any(own_graph_of(function, functions) for function in called):
        return []
    return sorted(usage.binds)


def _kept_graph(function: Function, functions: Functions) -> str | None:
    name = next(reversed(local_graphs_of(function, functions)), None)
    if name is None:
        return None
    carriers = {name}
    for statement in statements_in(function.body):
        usage = header_of(statement)
        if name in usage.outer_names:
            return None
        if usage.reads & carriers and "call" not in functions.of_header(statement).traits:
            is_stored = isinstance(statement, ast.Assign) and usage.changes
            if is_stored or statement in results_of(function):
                return None
            carriers |= usage.binds
    return name
