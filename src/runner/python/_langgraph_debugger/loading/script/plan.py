"""Says which statements of a scope run. One that the graph does not need still runs if it looks harmless."""

import ast
import builtins
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...protocol import LeftOutReason
from .functions import Functions, is_result
from .graph_search import graphs_bound_by
from .needs import Needs
from .source import Statement
from .target import Target
from .usage import Function, Usage, blocks_of, body_of, following, statements_in, usage_of


@dataclass
class Plan:
    needed: set[ast.stmt]
    # The names whose values the graph has, or reads when it runs.
    at_end: set[str]
    skipped: dict[ast.stmt, LeftOutReason] = field(default_factory=dict)
    # The statements from the graph's first use on, where that is inside the `with` or the function that made it.
    arrivals: set[ast.stmt] = field(default_factory=set)
    # The outermost statements after the one that gives the graph.
    after: list[ast.stmt] = field(default_factory=list)
    # Skipped for reading the command line or the terminal. The first call's input may come from them.
    put_off: list[ast.stmt] = field(default_factory=list)
    # The statement that makes a graph only to call it at once.
    finale: ast.stmt | None = None
    # It is a program, where a module only builds something.
    is_script: bool = False


def plan_entry(statements: list[Statement], target: Target, functions: Functions, *, is_notebook: bool) -> Plan:
    in_main = [each.node for each in statements if each.only_when == "main"]
    is_main = target.last in {*statements_in(in_main)}
    block = [each.node for each in statements if each.only_when != ("imported" if is_main else "main")]
    after = following(block, target.last)
    is_inside = bool(target.owner or target.is_unnamed)
    use = 0 if is_inside else _first_use(after, target.names, functions, until_rebound=is_notebook)
    # With no call, nothing tells that a later cell is meant for this graph.
    end = use if use is not None else 0 if is_notebook and target.last else len(after)
    between, rest = {*statements_in(after[:end])}, {*statements_in(after[end:])}
    wanted = {target.last}

    def is_wanted(statement: ast.stmt, usage: Usage, needs: Needs) -> bool:
        whole = functions.of(statement).traits
        makes_file = statement not in between and "writes file" in whole and not whole & {"call", "picture"}
        if makes_file and not isinstance(statement, ast.If | ast.Try) and needs.uses_file_of(statement):
            wanted.update(statements_in([statement]))
        return statement in wanted or "sets up" in usage.traits

    needs = Needs(block, target.names, functions, is_wanted, rest)
    plan = Plan(needs.statements, needs.at_end, after=following([each.node for each in statements], target.last))
    before = [each for each in statements_in(block) if each not in rest]
    _add_late_definitions(plan, before, [*after[end:], *([] if is_main else in_main)], functions)
    plan.finale = target.last if target.is_unnamed else None
    is_program = is_notebook or use is not None
    _skip_trials(plan, block, functions, is_program=is_program)
    plan.is_script = is_program or any(reason in ("call", "terminal") for reason in plan.skipped.values())
    for statement in [*after, *{each.node for each in statements}.difference(block)]:
        is_late = statement in rest or statement not in between
        is_for_user = is_notebook or (plan.is_script and functions.of(statement).reads & target.names)
        if statement not in plan.needed and (is_late or is_for_user):
            plan.skipped.setdefault(statement, _reason(functions.of(statement), set(), set()) or "unneeded")
    plan.arrivals = {*after[end:]} - {*block} if use is not None else set()
    return plan


def plan_import(statements: list[Statement], imported: set[str], functions: Functions) -> Plan:
    """For another of the user's modules, of which any name may still be asked for."""
    block = [each.node for each in statements if each.only_when != "main"]
    defined = {each.name for each in block if isinstance(each, Function | ast.ClassDef)}
    needs = Needs(block, imported | defined, functions, lambda _, usage, __: "sets up" in usage.traits)
    plan = Plan(needs.statements, needs.at_end)
    _skip_trials(plan, block, functions)
    for statement in block:
        if plan.is_script and statement not in plan.needed and not usage_of(statement).binds:
            plan.skipped.setdefault(statement, "unneeded")
        plan.is_script |= plan.skipped.get(statement) in ("call", "terminal")
    return plan


def plan_function(function: Function, functions: Functions, owner: tuple[Function, str] | None) -> Plan:
    """The `owner` is left where it begins to use its graph."""
    graph_name = owner[1] if owner and owner[0] is function else None
    block = function.body
    flat = [*statements_in(block)]
    declared = {name for statement in block for name in usage_of(statement).outer_names}
    own = {name for statement in block for name in usage_of(statement).binds} - declared
    names = {graph_name} if graph_name else set()
    binders = [each for each in flat if not blocks_of(each) and names & {*graphs_bound_by(each, functions)}]
    after = following(block, binders[-1]) if binders else []
    use = next((at for at, each in enumerate(after) if _leaves_set_up(each, names, functions)), len(after))

    def is_wanted(statement: ast.stmt, usage: Usage, _: Needs) -> bool:
        is_making = "makes graph" in usage.traits and "call" not in usage.traits
        leads_to_graph = owner and owner[0] in functions.called_by(usage)
        has_effect = usage.changes - own or usage.binds & declared or "sets up" in usage.traits
        return (is_result(statement) and not graph_name) or is_making or bool(has_effect or leads_to_graph)

    needs = Needs(block, names, functions, is_wanted, {*statements_in(after[use:])})
    plan = Plan(needs.statements, needs.at_end, arrivals={*after[use:]}, after=after[use:])
    _skip_trials(
        plan,
        block,
        functions,
        is_program=bool(owner and owner[0] in [function, *functions.called_by(body_of(function))]),
    )
    return plan


def _first_use(after: list[ast.stmt], names: set[str], functions: Functions, *, until_rebound: bool) -> int | None:
    """The first statement that calls the graph, or talks to the user."""
    carriers = {*names}
    for at, statement in enumerate(after):
        usage = functions.of(statement)
        if until_rebound and names & {*graphs_bound_by(statement, functions)}:
            return None
        is_call = "call" in usage.traits and usage.reads & carriers
        if is_call or ("terminal" in usage.traits and ("call" in usage.traits or "sets up" not in usage.traits)):
            return at
        if usage.reads & carriers:
            carriers |= usage.binds
    return None


def _leaves_set_up(statement: ast.stmt, names: set[str], functions: Functions) -> bool:
    usage = functions.of(statement)
    is_for_user = usage.traits & {"call", "terminal"} or isinstance(statement, ast.Return)
    return bool(is_for_user or (usage.reads & names and not usage.changes & names))


def _add_late_definitions(plan: Plan, before: list[ast.stmt], later: list[ast.stmt], functions: Functions) -> None:
    """A node may use a name that only a later statement binds."""
    placeholders = (each for each in before if getattr(getattr(each, "value", each), "value", each) is None)
    settled = {*before} - {*placeholders}
    bound = {name for each in settled if not blocks_of(each) for name in functions.of(each).binds} | {*dir(builtins)}
    waiting = sorted(plan.at_end - bound)
    while waiting:
        name = waiting.pop()
        binder = next((each for each in later if name in functions.of(each).binds), None)
        if name not in bound and binder:
            usage = functions.of(binder)
            plan.needed |= Needs([binder], {name}, functions, lambda *_: False).statements
            plan.at_end |= usage.reads_later
            waiting += sorted((usage.reads | usage.reads_later) - bound)
        bound.add(name)


def _skip_trials(plan: Plan, block: list[ast.stmt], functions: Functions, *, is_program: bool = False) -> None:
    """In a program, a call of a node, a tool or a function that those use is a trial too."""
    tried = functions.nodes_and_tools | {*filter(functions.gives_a_value, plan.at_end)} if is_program else set()
    gone: set[str] = set()
    after = {*statements_in(plan.after)}

    def read(statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            usage = functions.of(statement)
            reason = None if statement in plan.needed else _reason(usage, tried & usage_of(statement).calls, gone)
            if not reason and is_program and statement not in plan.needed and "arguments" in usage.traits:
                reason = "unneeded"
            if reason:
                plan.skipped[statement] = reason
                plan.put_off += [] if "call" in usage.traits or statement in after else [statement]
                # An import in a skipped block is repeated wherever else it matters.
                gone.update(usage.binds - functions.imported)
            elif blocks_of(statement):
                read(part for inner in blocks_of(statement) for part in inner)
            else:
                gone.difference_update(usage.binds)

    read(block)


def _reason(usage: Usage, trials: set[str], gone: set[str]) -> LeftOutReason | None:
    if "terminal" in usage.traits:
        return "terminal"
    if "call" in usage.traits or trials:
        return "call"
    if usage.traits & {"picture", "look"}:
        return "look"
    return "dependent" if usage.reads & gone else None
