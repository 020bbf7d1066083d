"""What nodes get of a channel that saves something else, such as its value together with a flag."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from langgraph.channels.base import BaseChannel

Channels = Mapping[str, BaseChannel[Any, Any, Any]]

_SAVED_AS_GIVEN = {
    "AnyValue",
    "BinaryOperatorAggregate",
    "DeltaChannel",
    "EphemeralValue",
    "LastValue",
    "Topic",
    "TranscriptChannel",
}


def views_of(channels: Channels, keys: Iterable[str], hash_of: Callable[[object], str]) -> dict[str, str | None]:
    return {
        key: hash_of(channel.get()) if channel.is_available() else None
        for key in keys
        if type(channel := channels[key]).__name__ not in _SAVED_AS_GIVEN
    }


def restored_channels(declared: Mapping[str, object], keys: Iterable[str], saved: Mapping[str, object]) -> Channels:
    """Those of a graph's channels that need a view, as they are at a saved checkpoint."""
    return {
        key: channel.from_checkpoint(saved[key])
        for key in keys
        if key in saved
        and isinstance(channel := declared[key], BaseChannel)
        and type(channel).__name__ not in _SAVED_AS_GIVEN
    }
