"""The plans of the graph's own file, and of the user's modules that it imports."""

import ast
import builtins

from .file_use import FileUse
from .function_plans import plan_driver
from .functions import Functions
from .graph_search import graphs_bound_by
from .needs import Needs
from .plan import Plan, evident_reason, is_use, skip_trials
from .source import Statement
from .target import Target
from .usage import Function, Usage, blocks_of, following, parameters_of, statements_in, usage_of


class EntryPlanner:
    """A file has three parts: up to the graph, from there to its first use, and the rest."""

    def __init__(self, statements: list[Statement], target: Target, functions: Functions, *, is_served: bool) -> None:
        """`is_served`: LangGraph's server would import the file, and run no `__main__` block."""
        self._target = target
        self._functions = functions
        self._all = [each.node for each in statements]
        self._is_notebook = any(each.text.cell for each in statements)
        self._main = [each.node for each in statements if each.only_when == "main"]
        is_made_in_main = target.last in {*statements_in(self._main)}
        self._block = [each.node for each in statements if each.only_when != "main"]
        self._is_script = self._is_notebook or is_made_in_main or self._first_use(self._block) is not None
        as_program = [each.node for each in statements if each.only_when != "imported"]
        if is_made_in_main:
            self._block, self._main = as_program, []
        elif not (is_served or self._is_script) and self._first_use(as_program) is not None:
            # What follows the block would then count as coming after the first call.
            self._block = self._all if statements[-1].only_when else self._block

    def plan(self) -> Plan:
        target, block, functions = self._target, self._block, self._functions
        after = following(block, target.last)
        use = self._first_use(block)
        # With no call, nothing tells that a later cell is meant for this graph.
        end = use if use is not None else 0 if self._is_notebook and target.last else len(after)
        plan = self._needs(after, end, has_use=use is not None)
        plan.after = following(self._all, target.last)
        plan.finale = target.last if target.is_unnamed else None
        plan.arrivals = {*after[end:]} - {*block} if use is not None else set()
        plan.is_script = self._is_script
        skip_trials(plan, block, functions)
        between, in_main = {*after[:end]}, {*self._main}
        for statement in {*after, *in_main, *{*self._all}.difference(block)} - plan.needed:
            usage = functions.of(statement)
            is_for_user = self._is_notebook or statement in in_main or (plan.is_script and usage.reads & target.names)
            if is_for_user or statement not in between:
                plan.skipped.setdefault(statement, evident_reason(usage) or "unneeded")
        return plan

    def _needs(self, after: list[ast.stmt], end: int, *, has_use: bool) -> Plan:
        target, block, functions = self._target, self._block, self._functions
        between, rest = {*statements_in(after[:end])}, {*statements_in(after[end:])}
        files = FileUse(block, functions)
        wanted = {target.last}
        written: dict[ast.stmt, set[str]] = {}

        def is_wanted(statement: ast.stmt, usage: Usage, needs: Needs) -> bool:
            if statement not in wanted and files.is_needed(statement, needs, by_variable=statement not in between):
                wanted.update(statements_in([statement]))
                written[statement] = files.names_of(statement)
            return statement in wanted or "sets up" in usage.traits

        needs = Needs(block, target.names, functions, is_wanted, rest)
        driver = self._driver_in(after[end], needs.names) if has_use and end < len(after) and target.names else None
        if driver:
            wanted.add(after[end])
            rest -= {after[end]}
            needs = Needs(block, target.names, functions, is_wanted, rest)
        plan = Plan(needs.statements, needs.at_end, driver=driver, files=written)
        before = [each for each in statements_in(block) if each not in rest]
        later = [*after[end:], *(each for each in self._main if each not in block)]
        # The graph cannot wait for its own result.
        later = [each for each in later if not _calls_graph(functions.of(each), target.names)]
        _add_late_definitions(plan, before, later, functions)
        return plan

    def _driver_in(self, statement: ast.stmt, used: set[str]) -> tuple[Function, Plan] | None:
        """For `main()`, `asyncio.run(main())` and the like."""
        called = [function for name in usage_of(statement).calls for function in self._functions.named(name)]
        if isinstance(statement, ast.Expr | ast.Raise) and len(called) == 1 and not parameters_of(called[0]):
            plan = plan_driver(called[0], self._functions, self._target.names, used)
            return (called[0], plan) if plan else None
        return None

    def _first_use(self, block: list[ast.stmt]) -> int | None:
        """Its place among the statements after the graph."""
        if self._target.owner or self._target.is_unnamed:
            return 0
        names = self._target.names
        carriers = {*names}
        for at, statement in enumerate(following(block, self._target.last)):
            usage = self._functions.of(statement)
            if self._is_notebook and names & {*graphs_bound_by(statement, self._functions)}:
                return None
            if is_use(usage, carriers):
                return at
            if usage.reads & carriers:
                carriers |= usage.binds
        return None


def plan_import(statements: list[Statement], imported: set[str], functions: Functions) -> Plan:
    """Any name of the module may still be asked for."""
    block = [each.node for each in statements]
    defined = {each.name for each in block if isinstance(each, Function | ast.ClassDef)}
    needs = Needs(block, imported | defined, functions, lambda _, usage, __: "sets up" in usage.traits)
    graphs = {name for each in block for name in graphs_bound_by(each, functions)}
    uses = [at for at, each in enumerate(block) if each not in needs.statements and is_use(functions.of(each), graphs)]
    plan = Plan(needs.statements, needs.at_end, is_script=bool(uses) or any(each.text.cell for each in statements))
    skip_trials(plan, block, functions)
    for statement in block[uses[0] :] if uses else []:
        if statement not in plan.needed and not usage_of(statement).binds:
            plan.skipped.setdefault(statement, "unneeded")
    return plan


def _calls_graph(usage: Usage, graphs: set[str]) -> bool:
    return "call" in usage.traits and bool(usage.reads & graphs)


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
