"""The plans of functions that are called while loading."""

import ast
from functools import cache

from .functions import Functions, is_result
from .graph_search import graphs_bound_by
from .needs import Needs
from .plan import Plan, evident_reason, is_use, skip_trials
from .usage import Function, Usage, blocks_of, body_of, following, statements_in, usage_of


def plan_function(function: Function, functions: Functions, owner: tuple[Function, str] | None, outer: Plan) -> Plan:
    """The `owner` is left where it begins to use its graph."""
    names = {owner[1]} if owner and owner[0] is function else set()
    block = function.body
    flat = [each for each in statements_in(block) if not blocks_of(each)]
    binders = [each for each in flat if names and names & {*graphs_bound_by(each, functions)}]
    after = following(block, binders[-1]) if binders else []
    rest = after[next((at for at, each in enumerate(after) if _ends_set_up(each, names, functions)), len(after)) :]

    def is_wanted(statement: ast.stmt, usage: Usage, _: Needs) -> bool:
        is_making = "makes graph" in usage.traits and "call" not in usage.traits
        leads_to_graph = owner and owner[0] in functions.called_by(usage)
        return (is_result(statement) and not names) or is_making or bool(leads_to_graph) or _has_effect(usage, function)

    needs = Needs(block, names, functions, is_wanted, {*statements_in(rest)})
    plan = Plan(needs.statements, needs.at_end, arrivals={*rest}, after=rest)
    is_on_the_way = owner and owner[0] in [function, *functions.called_by(body_of(function))]
    plan.is_script = bool(is_on_the_way) or (outer.is_script and "shell" in body_of(function).traits)
    skip_trials(plan, block, functions)
    return plan


def plan_driver(function: Function, functions: Functions, graphs: set[str], used: set[str]) -> Plan | None:
    """Of a function that uses a graph made outside it, only the set-up runs. Nothing if it has none."""

    def is_wanted(_: ast.stmt, usage: Usage, __: object = None) -> bool:
        return "sets up" in usage.traits or bool((usage.changes | usage.binds) & used - _own_names(function) - graphs)

    def ends_set_up(statement: ast.stmt) -> bool:
        goes_inside = isinstance(statement, ast.With | ast.AsyncWith | ast.Try) and any(
            is_wanted(each, functions.of_header(each)) for each in statements_in([statement])
        )
        return is_use(functions.of(statement), graphs) and not goes_inside

    block = function.body
    use = next(filter(ends_set_up, statements_in(block)), None)
    rest = [use, *following(block, use)] if use else []
    around = {each for each in statements_in(block) if each is not use and use in {*statements_in([each])}}
    needs = Needs(block, (), functions, lambda *each: each[0] in around or is_wanted(*each), {*statements_in(rest)})
    if not use or not needs.statements:
        return None
    plan = Plan(needs.statements, needs.at_end, arrivals={*rest}, after=rest)
    later = {*statements_in(rest)}
    for statement in statements_in(block):
        if statement not in plan.needed and not isinstance(statement, ast.Global):
            plan.skipped[statement] = evident_reason(functions.of(statement)) or "unneeded"
            plan.put_off += [statement] if statement in block and statement not in later else []
    return plan


@cache
def _own_names(function: Function) -> set[str]:
    return {name for each in function.body for name in usage_of(each).binds} - body_of(function).outer_names


def _has_effect(usage: Usage, function: Function) -> bool:
    return "sets up" in usage.traits or bool((usage.changes | usage.binds) - _own_names(function))


def _ends_set_up(statement: ast.stmt, names: set[str], functions: Functions) -> bool:
    usage = functions.of(statement)
    is_for_user = usage.traits & {"call", "terminal"} or isinstance(statement, ast.Return)
    return bool(is_for_user or (usage.reads & names and not usage.changes & names))
