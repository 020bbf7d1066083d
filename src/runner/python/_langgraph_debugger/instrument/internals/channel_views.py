"""What nodes get of a channel that saves something else, such as its value together with a flag."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from langgraph.channels.base import BaseChannel

_SAVED_AS_GIVEN = {
    "AnyValue",
    "BinaryOperatorAggregate",
    "DeltaChannel",
    "EphemeralValue",
    "LastValue",
    "Topic",
    "TranscriptChannel",
}


def views_of(
    channels: Mapping[str, BaseChannel[Any, Any, Any]], keys: Iterable[str], hash_of: Callable[[object], str]
) -> dict[str, str | None]:
    return {
        key: hash_of(channel.get()) if channel.is_available() else None
        for key in keys
        if type(channel := channels[key]).__name__ not in _SAVED_AS_GIVEN
    }
