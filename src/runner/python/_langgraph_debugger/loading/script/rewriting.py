"""Puts a plan into the blocks and functions of a statement. What it adds does nothing once the load is over."""

import ast
import copy
from collections.abc import Callable
from typing import TypeVar

from ...protocol import LeftOutReason
from .function_plans import plan_function
from .functions import Functions, results_of
from .graph_search import graphs_bound_by
from .magics import LOADER
from .plan import Plan
from .usage import Function, blocks_of, body_of, statements_in

Node = TypeVar("Node", bound=ast.AST)


class Rewriter:
    """It changes copies, as the plans know statements by their identity."""

    def __init__(
        self,
        functions: Functions,
        plan: Plan,
        owner: tuple[Function, str] | None,
        number_skip: Callable[[ast.stmt, LeftOutReason], int],
    ) -> None:
        self.owners_plan: Plan | None = None
        self._functions = functions
        self._plan = plan
        self._owner = owner
        self._number_skip = number_skip

    def statement(self, node: ast.stmt, plan: Plan | None, *, is_async: bool = False) -> ast.stmt:
        if isinstance(node, Function):
            return self._function(node)
        if isinstance(node, ast.ClassDef):
            return _with(node, body=self._block(node.body, None, is_async))
        if not blocks_of(node):
            return node
        is_async = is_async or isinstance(node, ast.AsyncWith)
        changed = copy.copy(node)
        for name in ("body", "orelse", "finalbody"):
            if getattr(node, name, None):
                setattr(changed, name, self._block(getattr(node, name), plan, is_async))
        for name in ("handlers", "cases"):
            if clauses := getattr(node, name, None):
                setattr(changed, name, [_with(each, body=self._block(each.body, plan, is_async)) for each in clauses])
        return _passing_on(changed, keeps_open=self._is_left_inside(node, plan)) if plan else changed

    def _is_left_inside(self, node: ast.stmt, plan: Plan) -> bool:
        return plan is self.owners_plan or not plan.arrivals.isdisjoint(statements_in([node]))

    def _function(self, function: Function) -> ast.stmt:
        is_async = isinstance(function, ast.AsyncFunctionDef)
        return _with(function, body=self._block(function.body, self._plan_of(function), is_async))

    def _plan_of(self, function: Function) -> Plan | None:
        if self._plan.driver and self._plan.driver[0] is function:
            self.owners_plan = self._plan.driver[1]
            return self.owners_plan
        if self._owner and self._owner[0] is function:
            self.owners_plan = plan_function(function, self._functions, self._owner, self._plan)
            return self.owners_plan
        own = body_of(function)
        traits = self._functions.through_calls(own).traits
        may_try = ("call" in traits and results_of(function)) or "shell" in own.traits
        if traits & {"makes graph", "picture"} or (may_try and function.name not in self._functions.nodes_and_tools):
            plan = plan_function(function, self._functions, self._owner, self._plan)
            return plan if plan.skipped else None
        return None

    def _block(self, block: list[ast.stmt], plan: Plan | None, is_async: bool) -> list[ast.stmt]:
        arrival = f"await {LOADER}.park" if is_async else f"{LOADER}.arrive"
        rewritten: list[ast.stmt] = []
        for node in block:
            changed = self.statement(node, plan, is_async=is_async)
            if plan and node in plan.arrivals:
                number = self._number_skip(node, plan.skipped.get(node, "unneeded"))
                rewritten.append(_parsed(f"{arrival}(locals(), {number})", node))
            if plan and node in plan.skipped:
                skip = _parsed(f"if not {LOADER}.skips({self._number_skip(node, plan.skipped[node])}): pass", node)
                changed = _with(skip, body=[changed])
            rewritten.append(changed)
        if plan and plan is self.owners_plan and not plan.arrivals and self._binds_graph(block):
            rewritten.append(_parsed(f"{arrival}(locals())", block[-1]))
        return rewritten

    def _binds_graph(self, block: list[ast.stmt]) -> bool:
        names = [name for each in block if not blocks_of(each) for name in graphs_bound_by(each, self._functions)]
        return self._owner is not None and self._owner[1] in names


def _passing_on(node: ast.stmt, *, keeps_open: bool) -> ast.stmt:
    """No `except:` gets what the loader throws, and what the graph was made in is not closed."""
    if isinstance(node, ast.With) and keeps_open:
        kept = _parsed(f"{LOADER}.kept()", node)
        assert isinstance(kept, ast.Expr)
        items = [_with(item, context_expr=_with(kept.value, args=[item.context_expr])) for item in node.items]
        return _with(node, items=items)
    if isinstance(node, ast.Try):
        own = _parsed(f"try: pass\nexcept {LOADER}.OWN: raise\nfinally:\n if not {LOADER}.is_leaving(): pass", node)
        assert isinstance(own, ast.Try)
        final = [_with(own.finalbody[0], body=node.finalbody)] if keeps_open and node.finalbody else node.finalbody
        return _with(node, handlers=[*own.handlers, *node.handlers], finalbody=final)
    return node


def _with(node: Node, **fields: object) -> Node:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _parsed(code: str, place: ast.stmt) -> ast.stmt:
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        vars(node).update(lineno=place.lineno, end_lineno=place.lineno, col_offset=0, end_col_offset=0)
    return statement
