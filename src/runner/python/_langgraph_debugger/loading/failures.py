"""Why a Python graph cannot load, and what to do."""

import os
import re
import sys
import traceback
from collections.abc import Sequence

from ..errors import UserError, message_of, source_of, summary_of
from ..protocol import NEWEST_PYTHON_LANGGRAPH, OLDEST_PYTHON_LANGGRAPH, SourceLocation
from ..user_code import is_user_file, location
from .installers import install, install_langgraph, package_of
from .missing_modules import diagnose

ANOTHER_PYTHON = (
    'choose another interpreter: set "runtimeExecutable" in the launch configuration, '
    'or run "Python: Select Interpreter"'
)
_TESTED = f"The debugger is tested with {OLDEST_PYTHON_LANGGRAPH} to {NEWEST_PYTHON_LANGGRAPH}."
_KEY_NAME = re.compile(r"\b[A-Z][A-Z0-9_]*_(?:KEY|TOKEN)\b")


def place_name(source: SourceLocation) -> str:
    if "cell" in source:
        return f"cell {source['cell']}, line {source['line']} of {source['path']}"
    return f"{source['path']}:{source['line']}"


def choices(file: str, graphs: Sequence[str]) -> str:
    if not graphs:
        return "No graph was found in the file: assign a compiled graph to a name at the top level."
    return f'Its graphs are: {", ".join(graphs)}. Name one, as in "{os.path.basename(file)}:{graphs[0]}".'


def no_langgraph() -> UserError:
    return UserError(
        f'The package "langgraph" is missing from {sys.executable}. '
        f"Install it there with `{install_langgraph()}`, or {ANOTHER_PYTHON}."
    )


def old_langgraph(version: str) -> UserError:
    # Version 1 would conflict with the project's other LangChain packages.
    upgrade = install_langgraph(f">={OLDEST_PYTHON_LANGGRAPH},<1")
    return UserError(
        f"langgraph {version} (in {sys.executable}) is too old. {_TESTED} "
        f"Upgrade it with `{upgrade}`, or {ANOTHER_PYTHON}."
    )


def changed_langgraph(version: str, missing: Sequence[str]) -> UserError:
    return UserError(
        f"langgraph {version} (in {sys.executable}) cannot be debugged: it lacks, or has changed, "
        f"{', '.join(missing[:3])}. {_TESTED} Update the debugger, or install a tested version with "
        f"`{install_langgraph(f'=={NEWEST_PYTHON_LANGGRAPH}')}`."
    )


def broken_langgraph(version: str, error: Exception) -> UserError:
    return UserError(
        f"langgraph {version} (in {sys.executable}) cannot be imported: {summary_of(error)}\n"
        f"Install the project's packages again, or {ANOTHER_PYTHON}."
    )


def no_export(file: str, name: str, graphs: Sequence[str]) -> UserError:
    return UserError(f'{file} has no export "{name}". {choices(file, graphs)}')


def not_a_graph(file: str, name: str, kind: str, graphs: Sequence[str]) -> UserError:
    return UserError(f'"{name}" in {file} is {kind}, not a graph. {choices(file, graphs)}')


def no_graph(file: str, names: Sequence[str]) -> UserError:
    return UserError(
        f"{file} has no graph. It defines {', '.join(names) or 'nothing'}. Assign a compiled graph to a name at the "
        f'top level, or name a function that returns one, as in "{os.path.basename(file)}:make_graph".'
    )


def several_graphs(file: str, graphs: Sequence[str]) -> UserError:
    return UserError(f"{file} has more than one graph. {choices(file, graphs)}")


def factory_arguments(file: str, name: str, parameters: Sequence[str]) -> UserError:
    return UserError(
        f'"{name}" in {file} needs the arguments {", ".join(parameters)}, and a factory gets only the config '
        "and a parameter of the type ServerRuntime. Call it in the file and name the result."
    )


def store_used_by_factory(name: str) -> str:
    return (
        f'"{name}" uses the long-term store while it makes the graph. The debugger has none for it yet, so it reads '
        "nothing and its writes are dropped. The graph's nodes have the real items."
    )


def _missing_module(module: str, where: str, source: SourceLocation | None) -> str:
    missing = diagnose(module, source["path"] if source else None)
    hint = f' Did you mean "{missing.meant}"?' if missing.meant else ""
    if missing.kind == "own":
        return (
            f'The project has no module "{module}", which is imported{where}.{hint} Correct the import and run again.'
        )
    if missing.kind == "part":
        return (
            f'The installed package "{module.partition(".")[0]}" has no module "{module}", which is imported{where}.'
            f"{hint} Check the import against the version in {sys.executable}."
        )
    package = package_of(module)
    return (
        f'The package "{package}" is missing{where}: "{module}" is not in {sys.executable}, in the project or in '
        f'"dependencies" of langgraph.json. Install it there with `{install(package)}`, or {ANOTHER_PYTHON}.'
    )


def explain(file: str, error: BaseException) -> UserError:
    """For whatever the user's code raised while it was imported, or while its factory ran."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno and is_user_file(error.filename):
        place: SourceLocation = {**location(error.filename, error.lineno), "column": error.offset or 1}
        column = "" if "cell" in place else f":{place['column']}"
        return UserError(f"Syntax error at {place_name(place)}{column}: {error.msg}. Correct it and run again.", place)
    source = source_of(error)
    where = f" at {place_name(source)}" if source else ""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return UserError(_missing_module(error.name, where, source), source)
    if key := _missing_key(error):
        return UserError(
            f"{key} is not set, and the graph needs it to load{where}. Add it to the project's .env file, "
            f'or to "env" in the launch configuration. The error was: {summary_of(error)}',
            source,
        )
    advice = "Correct that and run again."
    if isinstance(error, SystemExit):
        advice = (
            "Its output says why. It gets no command-line arguments, so those that the graph needs must have defaults."
        )
    return UserError(f"Loading {os.path.basename(file)} failed{where}: {summary_of(error)}\n{advice}", source)


def _missing_key(error: BaseException) -> str | None:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, KeyError) and frames[-1].f_locals.get("self") is os.environ:
        return str(error.args[0])
    return next((name for name in _KEY_NAME.findall(message_of(error)) if not os.environ.get(name)), None)
