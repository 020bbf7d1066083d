"""Leaves out of a loop's checkpoints the versions that the host has. A long chain of nodes has two for each."""

from collections.abc import Mapping
from typing import TypeVar

from ..protocol import RunnerEvent, WireCheckpoint

_Member = TypeVar("_Member")


class SentVersions:
    def __init__(self) -> None:
        self._loops: dict[str, WireCheckpoint | None] = {}

    def shorten(self, event: RunnerEvent) -> None:
        if event["kind"] == "loop":
            self._loops[event["namespace"]] = None
        elif event["kind"] == "loopEnded":
            self._loops.pop(event["namespace"], None)
        elif event["kind"] == "checkpoint" and event["namespace"] in self._loops:
            now = event["checkpoint"]
            sent, self._loops[event["namespace"]] = self._loops[event["namespace"]], now
            versions = sent and _news_in(now["channel_versions"], sent["channel_versions"])
            seen = sent and _news_in(now["versions_seen"], sent["versions_seen"])
            if versions is not None and seen is not None:
                news: WireCheckpoint = {**now, "channel_versions": versions, "versions_seen": seen}
                event["checkpoint"], event["amends"] = news, True


def _news_in(now: Mapping[str, _Member], sent: Mapping[str, _Member]) -> dict[str, _Member] | None:
    """Nothing if a key has gone, which news cannot say."""
    if not sent.keys() <= now.keys():
        return None
    return {key: member for key, member in now.items() if sent.get(key) != member}
