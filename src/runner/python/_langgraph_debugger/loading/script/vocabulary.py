"""What a call is for, by its name. A wrong guess makes no call: the guards see those that really happen."""

import ast
import re
from typing import Literal

Trait = Literal[
    "call",
    "updates thread",
    "terminal",
    "look",
    "picture",
    "shell",
    "magic",
    "serves",
    "makes graph",
    "sets up",
    "reads arguments",
    "changes argument",
]

RUNS_GRAPH = re.compile(r"a?(invoke|stream|stream_events|stream_log|batch|batch_as_completed)")
CALLING_THEIR_ARGUMENT = ("Thread", "Timer", "Process", "submit", "map", "run", "to_thread")
_OTHER_CALLS = re.compile(r"a?(generate_content|func|_run)")
_UPDATES_THREAD = re.compile(r"a?(bulk_)?update_state")
# These have a `stream` or a `batch` too.
_NO_RUNNABLE = re.compile(r"store|http|client|session|requests|^db$|^conn", re.IGNORECASE)
# To invoke one only fills it in.
_TEMPLATE = re.compile(r"(.*_)?(prompt|template)|from_(template|messages)", re.IGNORECASE)
_PROVIDERS_ENDPOINTS = ("completions", "messages", "responses")
_AGENT_MAKERS = re.compile(r"create_(react_|deep_)?agent")
_COMPILES_NO_GRAPH = re.compile(r"re|regex|torch|dspy|optimizer|teleprompter|.*prompt|.*template")
_BUILDER_METHODS = re.compile(r"add_(node|edge|conditional_edges|sequence)|set_(conditional_)?(entry|finish)_point")
_CHANGING = re.compile(
    r"_?a?(add|append|extend|insert|update|put|m?set|setdefault|setup|upsert|execute(many|script)?|commit|register|"
    r"init|initialize|connect|start|enter|fit|index|push|pop|remove|delete|clear|build|include|use)(_.*)?|"
    r"a?(create|load)_.*|__a?enter__"
)
_SETTING_UP = re.compile(
    r"_?a?(download|urlretrieve|setup|set_up|init|initiali[sz]e|login|load|prepare|ensure|seed|ingest|populate|"
    r"configure|register|chdir|putenv|set_env|set_debug|set_llm_cache)(_.*)?"
)
_ACTING = re.compile(r"\.?a?(send|e?mail|notify|publish|charge|pay|refund|transfer|book|order|cancel)(_.*)?")
_SHOWING = ("display", "show", "help", "clear_output", "pretty_print", "pprint")
# Notebooks for Colab end their kernel after they have installed packages.
_RESTARTING = ("_exit", "kill", "do_shutdown")
_SERVERS = ("uvicorn", "app", "mcp", "server")
_COMMANDS = ("os.system", "subprocess.run", "subprocess.call", "subprocess.check_call")
_TERMINAL = ("input", "getpass")
_SCRIPT_WORDS = re.compile(
    rb"invoke\(|\.a?(stream|batch)\w*\(|\binput\(|draw_\w*png|^(print|for|while|with|async (for|with)|await)\b|"
    rb"^[\w.]+\(|^\w+ = await | import \*",
    re.MULTILINE,
)


def may_be_script(source: bytes) -> bool:
    """Most modules of a large project are not, and reading them closely would double the time that they need."""
    return bool(_SCRIPT_WORDS.search(source))


def last_name(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def traits_of(call: ast.Call) -> set[Trait]:
    name = last_name(call.func)
    owner = last_name(call.func.value) if isinstance(call.func, ast.Attribute) else None
    found: dict[Trait, object] = {
        "call": isinstance(call.func, ast.Attribute) and _is_call(call.func),
        "updates thread": owner is not None and _UPDATES_THREAD.fullmatch(name),
        "terminal": name in _TERMINAL
        or (owner == "stdin" and name.startswith("read"))
        or (owner, name) == ("Prompt", "ask"),
        "picture": name in ("draw_mermaid_png", "draw_png"),
        "makes graph": _AGENT_MAKERS.fullmatch(name)
        or (name == "compile" and owner is not None and not _COMPILES_NO_GRAPH.fullmatch(owner)),
        "sets up": name in ("load_dotenv", "putenv")
        or (owner in ("environ", "path") and changes_its_object(name))
        or (owner, name) == ("nest_asyncio", "apply"),
        "serves": name in ("launch", "serve_forever") or (name == "run" and owner in _SERVERS),
    }
    return {trait for trait, holds in found.items() if holds}


def traits_of_unused(value: ast.expr) -> set[Trait]:
    """Of an expression that is a statement of its own."""
    call = value.value if isinstance(value, ast.Await) else value
    if not isinstance(call, ast.Call):
        return set()
    name = last_name(call.func)
    owner = call.func.value if isinstance(call.func, ast.Attribute) else None
    if name in _SHOWING + _RESTARTING:
        return {"look"}
    if isinstance(owner, ast.Call) and last_name(owner.func) == "get_ipython":
        return {"shell" if name == "system" else "magic"}
    if owner and f"{last_name(owner)}.{name}" in _COMMANDS:
        return {"shell"}
    if name in ("print", "run", "run_until_complete") and len(call.args) == 1:
        return traits_of_unused(call.args[0])
    return {"sets up"} if _SETTING_UP.fullmatch(name) else set()


def acts_on_the_world(function: str) -> bool:
    return bool(_ACTING.fullmatch(function))


def extends_builder(method: str) -> bool:
    return bool(_BUILDER_METHODS.fullmatch(method))


def changes_its_object(method: str) -> bool:
    return bool(_CHANGING.fullmatch(method))


def _is_call(callee: ast.Attribute) -> bool:
    owner, method = last_name(callee.value), callee.attr
    if method in ("invoke", "ainvoke"):
        return not _TEMPLATE.fullmatch(last_name(getattr(callee.value, "func", callee.value)))
    if RUNS_GRAPH.fullmatch(method):
        return not _NO_RUNNABLE.search(owner)
    return bool(_OTHER_CALLS.fullmatch(method)) or (method == "create" and owner in _PROVIDERS_ENDPOINTS)
