"""Decides, from a file's text, which statement gives the graph that was asked for."""

import ast
from dataclasses import dataclass, field

from .functions import Functions
from .graph_search import graphs_bound_by, is_factory, likely_graphs, local_graphs_of, own_graph_of, owners_called_by
from .source import Statement
from .usage import Function, blocks_of, body_of, following, statements_in, usage_of
from .vocabulary import last_name

# For a graph that no variable holds.
UNNAMED = "graph"


@dataclass
class Target:
    # The variables that may hold it. With several, their values decide.
    names: set[str] = field(default_factory=set)
    # The last statement that binds one of them, or that calls the function which has the graph.
    last: ast.stmt | None = None
    # That function, and its variable.
    owner: tuple[Function, str] | None = None
    is_unnamed: bool = False
    # Those of the names that are functions which no other of them calls.
    factories: list[str] = field(default_factory=list)


def find_target(statements: list[Statement], functions: Functions, name: str | None) -> Target:
    target = _bound_target(statements, functions, name)
    after = following([each.node for each in statements], target.last)
    building = [each for each in after if usage_of(each).extends & target.names]
    if not building or not any(each.text.cell for each in statements):
        return target
    # A notebook may leave a builder half made, under the name that a compiled graph had before.
    flat = statements_in(each.node for each in statements)
    compiled = [each for each in flat if not blocks_of(each) and target.names & {*graphs_bound_by(each, functions)}]
    return Target(target.names, (compiled or building)[-1])


def _bound_target(statements: list[Statement], functions: Functions, name: str | None) -> Target:
    """A `__main__` block counts only where the rest of the file has no graph."""
    outside = [each.node for each in statements if each.only_when != "main"]
    everywhere = [each.node for each in statements if each.only_when != "imported"]
    is_notebook = any(each.text.cell for each in statements)
    if name is None:
        found = _last_graph(outside, functions) if is_notebook else _any_graph(outside, functions)
        found = found or _last_graph(everywhere, functions) or _in_function(everywhere, functions, None)
        return found or _by_use(outside) or _unnamed(everywhere, functions) or _by_use(everywhere) or Target()
    return (
        _named(outside, functions, name)
        or _named(everywhere, functions, name)
        or _in_function(everywhere, functions, name)
        or (_unnamed(everywhere, functions) if name == UNNAMED else None)
        or _last_binding([*statements_in(outside)], {name})
        or Target({name})
    )


def _last_graph(block: list[ast.stmt], functions: Functions) -> Target | None:
    """A tuple's names all count."""
    bound = (graphs_bound_by(each, functions) for each in reversed([*statements_in(block)]) if not blocks_of(each))
    names = next(filter(None, bound), [])
    return _last_binding(_possible_bindings(block, functions), {*names})


def _any_graph(block: list[ast.stmt], functions: Functions) -> Target | None:
    names = {name for statement in block for name in graphs_bound_by(statement, functions)}
    factories = [each for each in block if isinstance(each, Function) and is_factory(each, functions)]
    names |= {each.name for each in factories}
    likely = {name for statement in block for name in likely_graphs(statement)}
    target = _last_binding(_possible_bindings(block, functions), names | likely) if names else None
    if target:
        inner = {called.name for each in factories for called in functions.called_by(body_of(each))}
        target.factories = [each.name for each in factories if each.name not in inner]
    return target


def _by_use(block: list[ast.stmt]) -> Target | None:
    names = {name for statement in block for name in likely_graphs(statement)}
    return _last_binding([each for each in statements_in(block) if _may_give_graph(each)], names)


def _named(block: list[ast.stmt], functions: Functions, name: str) -> Target | None:
    found = _last_binding(_possible_bindings(block, functions), {name})
    return found and Target({name}, found.last)


def _in_function(block: list[ast.stmt], functions: Functions, name: str | None) -> Target | None:
    for statement in reversed(block):
        owners = owners_called_by(statement, functions, name)
        # Of those that have the name, one that keeps the graph is nearer to its use than one that returns it.
        owners.sort(key=lambda function: own_graph_of(function, functions) is None)
        if owners:
            return Target(last=statement, owner=(owners[0], name or local_graphs_of(owners[0], functions)[-1]))
    return None


def _unnamed(block: list[ast.stmt], functions: Functions) -> Target | None:
    makers = [each for each in block if {"makes graph", "call"} <= functions.of(each).traits]
    return Target(last=makers[0], is_unnamed=True) if makers else None


def _possible_bindings(block: list[ast.stmt], functions: Functions) -> list[ast.stmt]:
    def is_possible(statement: ast.stmt) -> bool:
        is_graph = not blocks_of(statement) and graphs_bound_by(statement, functions)
        return bool(is_graph) or is_factory(statement, functions) or _may_give_graph(statement)

    return [*filter(is_possible, statements_in(block))]


def _may_give_graph(statement: ast.stmt) -> bool:
    """Not `app = FastAPI()`, `graph = None` or the result of a run."""
    if isinstance(statement, ast.ImportFrom):
        return True
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or "call" in usage_of(statement).traits:
        return False
    value = statement.value.value if isinstance(statement.value, ast.Await) else statement.value
    if isinstance(value, ast.Call):
        callee = last_name(value.func)
        return callee != "get_graph" and (not callee[:1].isupper() or callee.endswith("Graph"))
    return isinstance(value, ast.Name | ast.Attribute | ast.Subscript | ast.IfExp)


def _last_binding(statements: list[ast.stmt], names: set[str]) -> Target | None:
    binders = [each for each in statements if not blocks_of(each) and usage_of(each).binds & names]
    return Target(names, binders[-1]) if binders else None
