"""A mypy plugin. A message's optional fields are read with `get`, where mypy itself accepts any key."""

from collections.abc import Callable

from mypy.nodes import StrExpr
from mypy.plugin import MethodContext, Plugin
from mypy.plugins.default import DefaultPlugin
from mypy.types import Type, TypedDictType, get_proper_type

_PROTOCOL = "_langgraph_debugger.protocol"


class ProtocolKeys(Plugin):
    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        if not fullname.endswith(".get"):
            return None
        # Only the first plugin with a hook is asked, and mypy's own works out what `get` returns.
        default = DefaultPlugin(self.options).get_method_hook(fullname)

        def check(call: MethodContext) -> Type:
            _check_key(call)
            return default(call) if default else call.default_return_type

        return check


def _check_key(call: MethodContext) -> None:
    message = get_proper_type(call.type)
    if isinstance(message, TypedDictType) and message.fallback.type.module_name == _PROTOCOL:
        for key in call.args[0]:
            if isinstance(key, StrExpr) and key.value not in message.items:
                call.api.fail(f'TypedDict "{message.fallback.type.name}" has no key "{key.value}"', call.context)


def plugin(_version: str) -> type[Plugin]:
    return ProtocolKeys
