"""The functions that a file defines, and so what a statement does through those that it calls."""

import ast
from collections import defaultdict
from collections.abc import Iterable

from .magics import magic_in
from .usage import Function, Usage, blocks_of, body_of, header_of, statements_in, usage_of


class Functions:
    """They are known by name alone, so two of one name count as one that does what both do."""

    def __init__(self, statements: list[ast.stmt]) -> None:
        self._by_name: dict[str, list[Function]] = defaultdict(list)
        self._collect(statements, None)
        whole = Usage()
        for statement in statements:
            whole.add(usage_of(statement))
        imports = [each for each in statements_in(statements) if isinstance(each, ast.Import | ast.ImportFrom)]
        self.imported = {name for each in imports for name in usage_of(each).binds}
        self.has_unknown_names = "*" in self.imported or any(
            (magic_in(each) or [""])[0] == "run" for each in statements
        )
        self._modules = {name for each in imports if isinstance(each, ast.Import) for name in usage_of(each).binds}
        self.taken_from_modules = {name for owner, name in whole.members if owner is None or owner in self.imported}
        if self.has_unknown_names:
            self.taken_from_modules |= (whole.reads | whole.reads_later) - whole.binds
        self.nodes_and_tools = {name for name in whole.passes if self.gives_a_value(name)}

    def named(self, name: str) -> list[Function]:
        return self._by_name.get(name, [])

    def gives_a_value(self, name: str) -> bool:
        return any(results_of(function) for function in self.named(name))

    def called_by(self, usage: Usage) -> list[Function]:
        """At any depth."""
        reached: dict[str, list[Function]] = {}
        waiting = self._callees(usage)
        while waiting:
            if (name := waiting.pop()) not in reached:
                reached[name] = self.named(name)
                waiting += [callee for function in reached[name] for callee in self._callees(body_of(function))]
        return [function for functions in reached.values() for function in functions]

    def through_calls(self, usage: Usage) -> Usage:
        whole = Usage()
        called = self.called_by(usage)
        for function in called:
            whole.add(body_of(function))
        # What a trial does to the graph's data on its way is not the graph's set-up.
        if usage.calls & self.nodes_and_tools:
            whole.changes.clear()
        elif "call" in whole.traits | usage.traits:
            whole.changes &= {name for function in called for name in _given_results(function)}
        if "changes argument" in whole.traits and not (usage.binds or self._is_trial(usage, whole)):
            whole.changes |= usage.addressed | usage.passes
        # A function may show something on its way, and the file's own `display` may do anything.
        whole.traits -= {"look", "shell", "magic"}
        whole.add(usage)
        if "display" in usage.calls and self.named("display"):
            whole.traits.discard("look")
        # `os.remove` changes nothing about `os`.
        whole.changes -= self._modules & whole.addressed
        return whole

    def of(self, statement: ast.stmt) -> Usage:
        if (known := vars(statement).get("whole_usage")) is None:
            known = vars(statement)["whole_usage"] = self.through_calls(usage_of(statement))
        assert isinstance(known, Usage)
        return known

    def of_header(self, statement: ast.stmt) -> Usage:
        return self.through_calls(header_of(statement)) if blocks_of(statement) else self.of(statement)

    def _callees(self, usage: Usage) -> list[str]:
        """`asyncio.run` is not the `run` of one of the file's classes."""
        of_objects = {f".{name}" for owner, name in usage.members if owner not in self._modules}
        of_modules = {f".{name}" for owner, name in usage.members if owner in self._modules}
        return sorted(usage.calls - (of_modules - of_objects))

    def _is_trial(self, usage: Usage, called: Usage) -> bool:
        return "call" in called.traits | usage.traits or bool(usage.calls & self.nodes_and_tools)

    def _collect(self, block: Iterable[ast.stmt], owner: str | None) -> None:
        for statement in statements_in(block):
            if isinstance(statement, ast.ClassDef):
                self._collect(statement.body, statement.name)
            elif isinstance(statement, Function):
                is_constructor = statement.name in ("__init__", "__post_init__")
                name = statement.name if owner is None else owner if is_constructor else f".{statement.name}"
                self._by_name[name].append(statement)
                self._collect(statement.body, None)


def results_of(function: Function) -> list[ast.stmt]:
    """The statements that return or yield a value."""
    return [statement for statement in statements_in(function.body) if is_result(statement)]


def is_result(statement: ast.stmt) -> bool:
    value = getattr(statement, "value", None)
    if isinstance(value, ast.Yield | ast.YieldFrom):
        return value.value is not None
    return isinstance(statement, ast.Return) and value is not None


def _given_results(function: Function) -> set[str]:
    """The objects into which it puts what a call has answered."""
    answers: set[str] = set()
    given: set[str] = set()
    for usage in map(header_of, statements_in(function.body)):
        if "call" in usage.traits or usage.reads & answers:
            answers |= usage.binds
            given |= usage.changes
    return given
