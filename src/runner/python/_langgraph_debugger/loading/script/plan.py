"""Says which statements of a scope run. One that the graph does not need still runs if it looks harmless."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...protocol import LeftOutReason
from .functions import Functions
from .usage import Function, Usage, blocks_of, body_of, statements_in, usage_of
from .vocabulary import Trait, acts_on_the_world

_EVIDENT: dict[Trait, LeftOutReason] = {
    "terminal": "terminal",
    "call": "call",
    "picture": "look",
    "look": "look",
    "magic": "magic",
    "serves": "request",
}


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
    # The function that sets something up before it uses the graph, as a `main` does, and its own plan.
    driver: "tuple[Function, Plan] | None" = None
    # The files that the graph reads, by the statements that write them.
    files: dict[ast.stmt, set[str]] = field(default_factory=dict)
    # It is a program, where a module only builds something.
    is_script: bool = False


def skip_trials(plan: Plan, block: list[ast.stmt], functions: Functions) -> None:
    """In a script, a call of a node, a tool or a function that those use is a trial too."""
    helpers = {name for function in functions.called_by(Usage(calls=plan.at_end)) for name in body_of(function).calls}
    tried = functions.nodes_and_tools | {*filter(functions.gives_a_value, plan.at_end | helpers)}
    tried |= {*filter(acts_on_the_world, helpers)}
    gone: set[str] = set()
    after = {*statements_in(plan.after)}

    def reason_for(statement: ast.stmt, usage: Usage) -> LeftOutReason | None:
        if plan.is_script and (tried & usage_of(statement).calls or "updates thread" in usage.traits):
            return "call"
        if plan.is_script and "reads arguments" in usage.traits:
            return evident_reason(usage) or "unneeded"
        if plan.is_script and "shell" in usage.traits and not blocks_of(statement):
            return "shell"
        return evident_reason(usage) or ("dependent" if usage.reads & gone else None)

    def read(statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            usage = functions.of(statement)
            if reason := None if statement in plan.needed else reason_for(statement, usage):
                plan.skipped[statement] = reason
                plan.put_off += [] if "call" in usage.traits or statement in after else [statement]
                # An import in a skipped block is repeated wherever else it matters.
                gone.update((usage.binds | usage_of(statement).changes) - functions.imported)
            elif blocks_of(statement):
                read(part for inner in blocks_of(statement) for part in inner)
            else:
                gone.difference_update(usage.binds)

    read(block)


def evident_reason(usage: Usage) -> LeftOutReason | None:
    return next((reason for trait, reason in _EVIDENT.items() if trait in usage.traits), None)


def is_use(usage: Usage, graphs: set[str]) -> bool:
    """It calls one of the graphs, or begins to talk to the user."""
    if "call" in usage.traits:
        return bool(usage.reads & graphs) or "terminal" in usage.traits
    return "terminal" in usage.traits and "sets up" not in usage.traits
