"""The key that two chat-model calls share when one's reply will do for the other."""

import hashlib
import json
import re
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel

from ..link.wire import Json, JsonObject
from ..values.writer import write_inline
from .calls import without_credentials

# How a reply travels and is traced, which does not change what it says.
_DELIVERY = re.compile(
    r"stream.*|disable_streaming|.*timeout|.*retries|callbacks|tags|metadata|verbose|cache|ls_.*|structured_output_format"
)
_MESSAGE_FIELDS = ("type", "content", "name", "role", "tool_call_id", "status")

# By the model's `id`, as first seen: a model that counts its calls is still the same model.
_settings: dict[int, Json] = {}


def reply_key(model: BaseChatModel, messages: Sequence[BaseMessage], parameters: Mapping[str, Any]) -> str:
    if id(model) not in _settings:
        _settings[id(model)] = _options({name: getattr(model, name, None) for name in type(model).model_fields})
        weakref.finalize(model, _settings.pop, id(model), None)
    call = [type(model).__qualname__, _settings[id(model)], _options(parameters), [*map(_message, messages)]]
    return hashlib.sha256(json.dumps(call, sort_keys=True).encode()).hexdigest()


def _options(options: Mapping[str, Any]) -> JsonObject:
    kept = {name: value for name, value in without_credentials(options).items() if not _DELIVERY.fullmatch(name)}
    return {name: _stable(write_inline(_with_schemas(value))) for name, value in kept.items()}


def _with_schemas(value: Any) -> Any:
    if isinstance(value, type) and issubclass(value, BaseModel):
        return convert_to_openai_tool(value)
    if isinstance(value, list | tuple):
        return [*map(_with_schemas, value)]
    return {name: _with_schemas(item) for name, item in value.items()} if isinstance(value, dict) else value


def _stable(value: Json) -> Json:
    """Without what differs from one process to the next: handles, and the addresses in an opaque value's text."""
    if isinstance(value, list):
        return [*map(_stable, value)]
    if not isinstance(value, dict):
        return value
    if "$lg" not in value:
        return {name: _stable(item) for name, item in value.items()}
    if "fields" in value:
        return {name: _stable(item) for name, item in value["fields"].items()}
    return value["label"] if value["$lg"] == "opaque" else _stable(value.get("value"))


def _message(message: BaseMessage) -> JsonObject:
    fields = _stable(write_inline(message))
    sent = {name: fields.get(name) for name in _MESSAGE_FIELDS}
    if isinstance(sent["content"], list):
        sent["content"] = [*map(_without_generated_id, sent["content"])]
    calls = [[call.get("id"), call.get("name"), call.get("args")] for call in fields.get("tool_calls", [])]
    copies = ("parsed", "tool_calls") if calls else ("parsed",)
    # A streamed reply lacks the keys that a whole one has as `None`.
    extra = {name: value for name, value in fields["additional_kwargs"].items() if name not in copies and value}
    return {**sent, "tool_calls": calls, "additional_kwargs": extra}


def _without_generated_id(block: Json) -> Json:
    is_generated = isinstance(block, dict) and str(block.get("id")).startswith("lc_")
    return {name: value for name, value in block.items() if name != "id"} if is_generated else block
