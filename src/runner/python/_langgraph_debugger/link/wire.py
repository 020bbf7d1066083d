"""JSON of no fixed shape, such as the user's values. The messages that carry it have their types in protocol.py."""

import json
from typing import Any

Json = Any
JsonObject = dict[str, Any]

_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False, check_circular=False)


def json_bytes(value: Json) -> bytes:
    """The bytes that `JSON.stringify` gives: half a surrogate pair, which UTF-8 cannot hold, becomes an escape."""
    return _encoder.encode(value).encode("utf-8", "backslashreplace")


def present(**fields: Json) -> JsonObject:
    """The fields that are not `None`."""
    return {name: value for name, value in fields.items() if value is not None}
