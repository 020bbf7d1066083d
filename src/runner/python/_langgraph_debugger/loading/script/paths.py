"""The files that a call writes or deletes, as far as its text tells."""

import ast
import re

from .vocabulary import last_name

_LONGEST_PATH = 300
_SHORTEST_PART = 3
_WRITING = {
    **dict.fromkeys(["to_csv", "to_json", "to_parquet", "to_excel", "extractall", "save_local"], 0),
    **dict.fromkeys(["urlretrieve", "copy", "copyfile", "copytree", "move"], 1),
}
_DELETING = ("rmtree", "remove", "unlink")


def parts_of(text: object) -> set[str]:
    """The names of a file and its folders, if the text may be a path."""
    if not isinstance(text, str) or len(text) > _LONGEST_PATH or "\n" in text:
        return set()
    return {part for part in re.split(r"[/\\]", text) if len(part) >= _SHORTEST_PART}


def written_by(call: ast.Call) -> set[str]:
    """The parts and the variables of the path. To add to a file destroys nothing, and does not count."""
    name = last_name(call.func)
    if name == "open":
        is_method = isinstance(call.func, ast.Attribute) and last_name(call.func.value) not in ("io", "codecs")
        given = [*call.args[0 if is_method else 1 :][:1], *(each.value for each in call.keywords if each.arg == "mode")]
        is_new = any(str(getattr(mode, "value", ""))[:1] in ("w", "x") for mode in given)
        return _words_in(call.func if is_method else call.args[0]) if is_new and (is_method or call.args) else set()
    if name in ("write_text", "write_bytes"):
        return _words_in(call.func)
    return _words_in(call.args[_WRITING[name]]) if len(call.args) > _WRITING.get(name, len(call.args)) else set()


def deleted_by(call: ast.Call) -> set[str]:
    return _words_in(call.args[0] if call.args else call.func) if last_name(call.func) in _DELETING else set()


def _words_in(path: ast.expr) -> set[str]:
    nodes = [*ast.walk(path)]
    texts = {part for node in nodes if isinstance(node, ast.Constant) for part in parts_of(node.value)}
    return texts | {f"${node.id}" for node in nodes if isinstance(node, ast.Name)}
