"""Why a script's or a notebook's graph cannot be had, and what to do."""

import os

from ...errors import UserError
from ...protocol import NEEDS_CALL_CODE, LeftOut, SourceLocation
from .. import failures
from .functions import Functions
from .gaps import Gap, GapReached, gap_at
from .graph_search import graphs_bound_by
from .guards import Stopped
from .source import Statement

_NOT_MADE = {
    "shell": "Loading runs no such command. Give it its value in plain Python.",
    "magic": "Loading runs no such magic. Give it its value in plain Python.",
    "look": "Loading draws and shows nothing. Move that into a statement of its own.",
    "terminal": "Loading asks nothing there. Move the question into a statement of its own.",
}


def refusal_for(error: BaseException, file: str, left_out: list[LeftOut]) -> UserError:
    if isinstance(error, GapReached):
        return _needs(error.name and f"`{error.name}`", error.gap, file, left_out)
    if isinstance(error, Stopped) and (gap := gap_at(error)):
        return _needs("", gap, file, left_out)
    return error if isinstance(error, UserError) else failures.explain(file, error)


def never_made(file: str, function: str, variable: str, gap: Gap | None) -> Exception:
    if gap:
        return GapReached("", gap)
    return UserError(
        f'{file} ended before `{function}` had made "{variable}". '
        "Build the graph in a function that returns it, and name that function."
    )


def no_such_graph(
    file: str, name: str | None, cell: int | None, statements: list[Statement], functions: Functions
) -> UserError:
    bound = [(graph, each.text.cell) for each in statements for graph in graphs_bound_by(each.node, functions)]
    last = dict(bound)
    graphs = [*dict.fromkeys(graph if last[graph] == at else f"{graph}@{at}" for graph, at in bound)]
    broken = next((each for each in statements if each.error and cell in (None, each.text.cell)), None)
    if broken and broken.error and (cell or not graphs):
        return failures.explain(file, broken.error)
    where = f"Code cell {cell} of {file}" if cell else file
    return UserError(f"{where} has no graph{f' named {name!r}' if name else ''}. {failures.choices(file, graphs)}")


def _needs(what: str, gap: Gap, file: str, left_out: list[LeftOut]) -> UserError:
    if gap.error:
        refusal = refusal_for(gap.error, file, left_out)
        return UserError(f"{refusal}{_likely_cause(gap, left_out)}", refusal.source or gap.place, refusal.code)
    cause = f"The graph needs {what or 'a value'}, which comes from {_named(gap.place)}: `{gap.code}`."
    if gap.reason == "call":
        return UserError(f"{cause} Loading calls no model, tool or graph.", gap.place, NEEDS_CALL_CODE)
    remedy = _NOT_MADE.get(gap.reason, "Loading left that line out. Give the value in a statement of its own.")
    return UserError(f"{cause} {remedy}", gap.place)


def _likely_cause(gap: Gap, left_out: list[LeftOut]) -> str:
    """A failed `import *` may have had the name, and a download the file."""
    is_file = isinstance(gap.error, FileNotFoundError)
    name = os.path.basename(str(getattr(gap.error, "filename", "")))
    for each in left_out:
        if is_file and each["source"] != gap.place and name in each["code"]:
            return f"\nLoading left out {_named(each['source'])}, which may make that file. Run it once yourself."
        if isinstance(gap.error, NameError) and each["source"] != gap.place and each["reason"] == "failed":
            return f"\nBefore that, {_named(each['source'])} failed: {each.get('error')}"
    return ""


def _named(place: SourceLocation) -> str:
    return failures.place_name({**place, "path": os.path.basename(place["path"])})
