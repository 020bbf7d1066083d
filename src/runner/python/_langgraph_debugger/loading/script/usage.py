"""What a statement does, as far as its text tells: the names that it binds, changes and reads, and its traits."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from . import vocabulary
from .paths import deleted_by, parts_of, written_by
from .vocabulary import Trait

Function = ast.FunctionDef | ast.AsyncFunctionDef

_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_NOT_VARIABLES = ("calls", "paths", "writes", "deletes", "traits")


@dataclass
class Usage:
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    # Builders that get nodes or edges. A graph that is already compiled does not feel that.
    extends: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    # Read by the functions that it defines, when those are called.
    reads_later: set[str] = field(default_factory=set)
    # Functions by their names, and methods as `.name`.
    calls: set[str] = field(default_factory=set)
    # Functions that it hands to other code, as nodes and tools are.
    passes: set[str] = field(default_factory=set)
    # What any method is called on.
    addressed: set[str] = field(default_factory=set)
    # What `invoke` and the like are called on.
    receivers: set[str] = field(default_factory=set)
    # Texts that may name a file or a folder which it reads.
    paths: set[str] = field(default_factory=set)
    # Such texts, and variables as `$name`.
    writes: set[str] = field(default_factory=set)
    deletes: set[str] = field(default_factory=set)
    outer_names: set[str] = field(default_factory=set)
    # Each `owner.name` that it has, and with no owner each name that it imports from a module.
    members: set[tuple[str | None, str]] = field(default_factory=set)
    traits: set[Trait] = field(default_factory=set)

    def add(self, other: "Usage", own: Iterable[str] = ()) -> None:
        """`own` are the names of `other` that mean nothing here."""
        for name, names in vars(other).items():
            if names:
                vars(self)[name] |= names if name in _NOT_VARIABLES else names.difference(own)


def usage_of(node: ast.AST) -> Usage:
    """Of a compound statement too. A name that it binds before it reads it does not count as read."""
    if (known := vars(node).get("usage")) is None:
        known = vars(node)["usage"] = header_of(node)
        for block in blocks_of(node):
            for statement in block:
                inner = usage_of(statement)
                reads = known.reads | (inner.reads - known.binds)
                known.add(inner)
                known.reads = reads
    assert isinstance(known, Usage)
    return known


def blocks_of(node: ast.AST) -> list[list[ast.stmt]]:
    """The statements that run as part of this one, in the same scope."""
    if isinstance(node, Function | ast.ClassDef) or not isinstance(node, ast.stmt):
        return []
    clauses = [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    blocks = [getattr(node, "body", None), *(clause.body for clause in clauses)]
    return [block for block in [*blocks, getattr(node, "orelse", None), getattr(node, "finalbody", None)] if block]


def statements_in(block: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from statements_in(inner)


def following(block: list[ast.stmt], statement: ast.stmt | None) -> list[ast.stmt]:
    for at, each in enumerate(block):
        if each is statement:
            return block[at + 1 :]
        blocks = blocks_of(each)
        for inner in blocks:
            if statement in {*statements_in(inner)}:
                # Only a `try` goes on from one of its blocks to another.
                goes_on = hasattr(each, "handlers") and inner is blocks[0]
                return [
                    *following(inner, statement),
                    *(getattr(each, "orelse", []) if goes_on else []),
                    *block[at + 1 :],
                ]
    return []


def header_of(node: ast.AST) -> Usage:
    """Without the statements in its blocks."""
    usage = Usage()
    # No recursion: a builder's chain of calls may be a thousand deep.
    waiting = [node]
    while waiting:
        waiting += _note(usage, waiting.pop())
    usage.paths -= usage.writes | usage.deletes
    if isinstance(node, ast.Expr):
        usage.traits |= vocabulary.traits_of_unused(node.value)
    return usage


def body_of(function: Function | ast.Lambda) -> Usage:
    """What a call of it does, in the names of the scope around it."""
    if (known := vars(function).get("body_usage")) is None:
        inner = Usage()
        for part in function.body if isinstance(function.body, list) else [function.body]:
            inner.add(usage_of(part))
        known = vars(function)["body_usage"] = Usage()
        parameters = {each.arg for each in parameters_of(function)}
        known.add(inner, own=(inner.binds - inner.outer_names) | parameters)
        if parameters & (inner.changes | inner.extends):
            known.traits.add("changes argument")
    assert isinstance(known, Usage)
    return known


def parameters_of(function: Function | ast.Lambda) -> list[ast.arg]:
    given = function.args
    return [*given.posonlyargs, *given.args, *given.kwonlyargs, *filter(None, (given.vararg, given.kwarg))]


def root_of(node: ast.AST) -> set[str]:
    """The variable at the start of `a.b[c].d`, if there is one."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _note(usage: Usage, node: ast.AST) -> list[ast.AST]:
    """Gives the parts that are still to be looked at."""
    if isinstance(node, ast.Name):
        # `del` does both.
        if not isinstance(node.ctx, ast.Store):
            usage.reads.add(node.id)
        if not isinstance(node.ctx, ast.Load):
            usage.binds.add(node.id)
        return []
    if isinstance(node, ast.Constant):
        usage.paths |= parts_of(node.value)
        return []
    if isinstance(node, Function | ast.Lambda):
        return _note_function(usage, node)
    if isinstance(node, ast.ClassDef):
        members = usage_of(ast.If(ast.Constant(True), node.body, []))
        usage.add(members, own=members.binds - members.reads - members.reads_later)
        usage.binds = (usage.binds - members.binds) | {node.name}
        return [*_decorating(node), *node.bases, *node.keywords]
    if isinstance(node, _Comprehension):
        inner = Usage()
        for part in ast.iter_child_nodes(node):
            inner.add(header_of(part))
        usage.add(inner, own={name for loop in node.generators for name in header_of(loop.target).binds})
        return [node.generators[0].iter]
    if isinstance(node, ast.AnnAssign) and node.value is None:
        return [node.annotation]
    _note_names(usage, node)
    if isinstance(node, ast.Call):
        _note_call(usage, node)
    if isinstance(node, ast.Attribute):
        usage.members.add((vocabulary.last_name(node.value), node.attr))
        if node.attr in ("argv", "parse_args"):
            usage.traits.add("reads arguments")
    return [part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.stmt)]


def _note_names(usage: Usage, node: ast.AST) -> None:
    if isinstance(node, ast.alias):
        usage.binds.add(node.asname or node.name.partition(".")[0])
        usage.members.add((None, node.name))
    elif isinstance(node, ast.Global | ast.Nonlocal):
        usage.outer_names.update(node.names)
    elif isinstance(node, ast.ExceptHandler | ast.MatchAs | ast.MatchStar) and node.name:
        usage.binds.add(node.name)
    elif isinstance(node, ast.AugAssign):
        usage.reads |= root_of(node.target)
    elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        if vocabulary.last_name(node.value) == "environ" or vocabulary.last_name(node) == "api_key":
            usage.traits.add("sets up")
        else:
            usage.changes |= root_of(node)
    elif isinstance(node, ast.List | ast.Tuple):
        usage.passes.update(item.id for item in node.elts if isinstance(item, ast.Name))


def _note_function(usage: Usage, function: Function | ast.Lambda) -> list[ast.AST]:
    body = body_of(function)
    usage.reads_later |= body.reads | body.reads_later
    usage.passes |= body.passes
    usage.paths |= body.paths
    usage.members |= body.members
    if isinstance(function, ast.Lambda):
        return [function.args]
    usage.binds.add(function.name)
    decorators = {vocabulary.last_name(getattr(each, "func", each)) for each in function.decorator_list}
    if "entrypoint" in decorators:
        usage.traits.add("makes graph")
    if decorators & {"tool", "task"}:
        usage.passes.add(function.name)
    return [*_decorating(function), function.args, *filter(None, [function.returns])]


def _decorating(definition: Function | ast.ClassDef) -> list[ast.expr]:
    """A decorator is called, and may put the definition into a registry."""
    return [each if isinstance(each, ast.Call) else ast.Call(each, [], []) for each in definition.decorator_list]


def _note_call(usage: Usage, call: ast.Call) -> None:
    name = vocabulary.last_name(call.func)
    traits = vocabulary.traits_of(call)
    usage.traits |= traits
    usage.writes |= written_by(call)
    usage.deletes |= deleted_by(call)
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    given = usage.calls if name in vocabulary.CALLING_THEIR_ARGUMENT else usage.passes
    given.update(each.id for each in arguments if isinstance(each, ast.Name))
    if not isinstance(call.func, ast.Attribute):
        usage.calls.add(name)
        return
    usage.calls.add(f".{name}")
    usage.addressed |= root_of(call.func)
    if traits & {"call", "updates thread"}:
        usage.receivers |= root_of(call.func)
    elif vocabulary.extends_builder(name):
        usage.extends |= root_of(call.func)
    elif vocabulary.changes_its_object(name):
        usage.changes |= root_of(call.func)
